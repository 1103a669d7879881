"""The model's tools that read: items, facts, the ledger and, through the collector, the web."""

import asyncio
import contextlib

import numpy as np
from pydantic import Field

from signalforge_agent import fences
from signalforge_agent.failures import RefusedError
from signalforge_agent.toolbox import Arguments
from signalforge_curator import storage
from signalforge_curator.judges.model.pages import Printer
from signalforge_curator.judges.tools import Tools
from signalforge_curator.storage.editions import Notice
from signalforge_curator.understanding import profiles
from signalforge_curator.understanding.profiles import Profile
from signalforge_shared.domain.items import Item
from signalforge_shared.store import items
from signalforge_shared.untrusted import Untrusted, printable

SEARCH_PATIENCE_SECONDS = 75

_RESULTS = 8
_FULL_TEXT = 6000


class Query(Arguments):
    query: str = Field(min_length=1, max_length=400)


class WebQuery(Query):
    story: str
    """The known story that the results are evidence for."""


class ItemName(Arguments):
    item: str


class Lookups:
    def __init__(self, tools: Tools, printer: Printer) -> None:
        self._tools, self._look_back, self._connection = tools, tools.look_back, tools.connection
        self._printer, self._handles = printer, printer.handles

    async def search_items(self, search: Query) -> str:
        """Find recent items by their words."""
        likeness = self._look_back.known.index.likeness([self._profile_of(search.query)])[0]
        best = [
            self._look_back.known.index.profiles[row]
            for row in np.argsort(-likeness)[:_RESULTS]
            if likeness[row] > 0
        ]
        found = await items.load(
            self._connection, self._lineage, ((p.item_id, p.version) for p in best)
        )
        lines = []
        for item in found:
            story = self._look_back.known.story_of(item.id)
            lines.append(
                self._printer.item(item) + (f" in {self._handles.of(story)}" if story else "")
            )
        return fences.block("items", lines)

    async def search_ledger(self, search: Query) -> str:
        """Find stories by their words. Given a story's id, read its whole history."""
        if named := self._handles.find(search.query):
            known = await storage.stories.survivors(self._connection, self._lineage, [named])
            return fences.block("stories", await self._printer.stories(known.values(), entries=30))
        (similar,) = self._look_back.known.candidates([self._profile_of(search.query)], _RESULTS)
        return fences.block(
            "stories", await self._printer.stories(each.story_id for each in similar)
        )

    async def read_item(self, named: ItemName) -> str:
        """Read an item in full."""
        item = await self._item(named.item)
        return fences.block("item", [fences.quoted(item.wording.raw.strip(), _FULL_TEXT)])

    async def read_item_facts(self, named: ItemName) -> str:
        """List the numbers in an item, with their units and times."""
        item = await self._item(named.item)
        facts = await items.load_facts(self._connection, self._lineage, [(item.id, item.version)])
        lines = (
            f"{fences.quoted(f.text)} = {f.value:f} {fences.quoted(f.unit)} at {f.time:%Y-%m-%d}"
            for f in facts[:60]
        )
        return fences.block("facts", lines)

    async def search_web(self, search: WebQuery) -> str:
        """Search the web to check an important story. The results are stored, and can be cited."""
        named = self._handles.require(search.story)
        story = (await storage.stories.survivors(self._connection, self._lineage, [named])).get(
            named
        )
        if not story:
            raise RefusedError("Name a known story. Record a new one first.")
        query = printable(search.query)
        item_ids, error = await self._ask_collector(query)
        if error:
            notice = Notice("research_failed", "", error)
            await storage.editions.add_notice(self._connection, self._look_back.edition, notice)
            return "The search failed. Decide without it."
        undecided = await storage.inbox.never_decided(self._connection, item_ids)
        found = await items.load(
            self._connection, self._lineage, ((item_id, 1) for item_id in item_ids)
        )
        fresh = undecided - set(self._look_back.waiting)
        await self._tools.attach_evidence(
            story, [item for item in found if item.id in fresh], query
        )
        return fences.block("items", map(self._printer.item, found))

    @property
    def _lineage(self) -> str:
        return self._look_back.edition.lineage

    def _profile_of(self, query: str) -> Profile:
        now = self._look_back.now
        return profiles.of(
            Item(id="", url="", publisher="", title=Untrusted(query), published=now, seen_at=now)
        )

    async def _item(self, handle: str) -> Item:
        item_id = self._handles.require(handle)
        version = (
            self._look_back.known.profile(item_id).version
            if item_id in self._look_back.known.row_of
            else 1
        )
        if not (found := await items.load(self._connection, self._lineage, [(item_id, version)])):
            raise RefusedError("That is not an item.")
        return found[0]

    async def _ask_collector(self, query: str) -> tuple[list[str], str | None]:
        search_id = await storage.searches.ask(self._connection, self._lineage, query)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(SEARCH_PATIENCE_SECONDS):
                while True:
                    if answer := await storage.searches.answer(self._connection, search_id):
                        return answer
                    await asyncio.sleep(0.1)
        return [], "The collector did not answer."
