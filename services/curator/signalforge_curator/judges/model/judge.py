"""Takes the waiting items through a model, page by page, and around the items that it fails on."""

import asyncio
import datetime
from collections import deque
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from signalforge_agent import loop, policies
from signalforge_agent.failures import DeclinedError, ModelError, TooLargeError, UnavailableError
from signalforge_agent.model import Model
from signalforge_agent.policies import Policies
from signalforge_agent.spending import Account
from signalforge_agent.toolbox import Handler, Toolbox
from signalforge_curator.judges.model import pages
from signalforge_curator.judges.model.lookups import Lookups
from signalforge_curator.judges.model.recording import Recording
from signalforge_curator.judges.tools import Tools
from signalforge_curator.ledger.decisions import Signature
from signalforge_curator.look_back import LookBack
from signalforge_shared.config.models import ModelSettings
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.items import Item
from signalforge_shared.store.lineages import DEFAULT

# Halving finds one bad item in a page within a few failures. This many in a row is the model.
_FAILURES_IN_A_ROW = 12


class ModelJudge:
    def __init__(self, settings: ModelSettings, config_file: Path) -> None:
        self.name = settings.name
        self._settings = settings
        self._config_file = config_file

    async def decide(self, connection: Connection, look_back: LookBack, *, closing: bool) -> None:
        rules = Policies.load(self._config_file, look_back.settings)
        signature = Signature(
            judge=self.name,
            policy_version=rules.version,
            interests_version=look_back.settings.interests_version,
        )
        async with Model(self._settings) as model:
            order = await asyncio.to_thread(pages.in_page_order, look_back)
            await _Pages(model, Tools(connection, look_back, signature), rules).work(order, closing)


class _Pages:
    def __init__(self, model: Model, tools: Tools, rules: Policies) -> None:
        self._model, self._tools, self._rules = model, tools, rules
        self._look_back = tools.look_back
        self._size = tools.look_back.settings.curator.page_size

    async def work(self, order: Sequence[str], closing: bool) -> None:
        queue = deque([[self._look_back.waiting[item_id] for item_id in order]])
        failure: ModelError | None = None
        failures = 0
        while queue:
            items = [item for item in queue.popleft() if item.id in self._look_back.waiting]
            page, rest = items[: self._size], items[self._size :]
            queue.extendleft([rest] if rest else [])
            if not page or not (closing or queue or self._is_due(page)):
                continue
            try:
                await self._decide(page)
                failures = 0
            except (TooLargeError, DeclinedError) as error:
                left = [item for item in page if item.id in self._look_back.waiting]
                failures = failures + 1 if len(left) == len(page) else 0
                if failures >= _FAILURES_IN_A_ROW:
                    raise UnavailableError(str(error)) from None
                half = (len(left) + 1) // 2
                if isinstance(error, TooLargeError) and len(left) > 1:
                    self._size = min(self._size, half)
                if len(left) > 1:
                    queue.extendleft([left[half:], left[:half]])
                elif left:  # this item goes to the next judge
                    failure = error
        if failure:
            raise failure

    def _is_due(self, page: Sequence[Item]) -> bool:
        wait = datetime.timedelta(minutes=self._look_back.settings.curator.page_wait_minutes)
        return len(page) == self._size or any(
            item.seen_at + wait <= self._look_back.now for item in page
        )

    async def _decide(self, page: Sequence[Item]) -> None:
        tools, settings, edition = self._tools, self._look_back.settings, self._look_back.edition
        tools.offered.update(await pages.candidates(tools.connection, self._look_back, page))
        printer = pages.Printer(tools.connection, self._look_back)
        recording, lookups = Recording(tools, printer, page), Lookups(tools, printer)
        handlers: list[Handler] = [
            recording.record_page,
            recording.merge_stories,
            recording.propose_trend,
        ]
        handlers += [
            lookups.search_items,
            lookups.search_ledger,
            lookups.read_item,
            lookups.read_item_facts,
        ]
        handlers += [self._rules.read_policy]
        if settings.research and edition.lineage == DEFAULT:  # a replay fetches nothing
            handlers.append(lookups.search_web)
        system = (
            files(__package__).joinpath("instructions.md").read_text("utf-8"),
            self._rules.inline(("events", "changes", "sources", "importance")),
            policies.interests(settings),
        )
        task = loop.Task(
            system="\n".join(filter(None, system)),
            prompt=await printer.page(page, tools.offered),
            toolbox=Toolbox("curator", handlers),
            is_done=recording.is_done,
        )
        await loop.run(
            self._model,
            task,
            Account(tools.connection, settings, "curator", edition.lineage, edition.id),
        )
