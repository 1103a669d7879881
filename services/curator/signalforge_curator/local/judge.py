"""The local judge: groups all that is waiting at once, then reads each story's items in order."""

import asyncio
import itertools
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from signalforge_curator import ledger
from signalforge_curator.judge import Decision, Finding, Signature
from signalforge_curator.local import changes, grouping, novelty, reasons, weights
from signalforge_curator.local.grouping import Group, Grouping
from signalforge_curator.memory import Memory
from signalforge_curator.search.index import within
from signalforge_curator.search.profiles import CHANNELS, Profile
from signalforge_curator.tools import Tools
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.drafts import LOCAL_JUDGE
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType, LedgerEntry
from signalforge_shared.untrusted import Untrusted

_STORIES_IN_A_COMMIT = 300
_ECHO = 0.2  # how alike two headlines are when they tell the same development


class LocalJudge:
    name = LOCAL_JUDGE

    async def decide(self, connection: Connection, memory: Memory, *, closing: bool) -> None:
        signature = Signature(judge=self.name, interests_version=memory.settings.interests_version)
        tools = Tools(connection, memory, signature)
        grouped = await asyncio.to_thread(group, memory)
        for each in grouped.groups:
            while len(each.stories) > 1:
                reason = Untrusted(reasons.for_merging(memory, each))
                each.stories[0] = await tools.merge(each.stories.pop(), each.stories[0], reason)
        groups = iter(_with_bound_items(memory, grouped.groups))
        while some := list(itertools.islice(groups, _STORIES_IN_A_COMMIT)):
            known = await ledger.changes_of(tools.connection, (s for g in some for s in g.stories))
            reader = _Reader(memory, grouped, known)
            await tools.record(await asyncio.to_thread(reader.decisions, some))


def group(memory: Memory) -> Grouping:
    """Edits and readings of tracked numbers are left out: their stories are not in question."""
    network = weights.load(memory.settings.curator.weights)
    free = [i for i, item in memory.waiting.items() if i not in memory.bound and not item.series]
    if not free:
        return Grouping([], {})
    return grouping.group(
        memory.index,
        memory.edges,
        memory.stories,
        [memory.row_of[item_id] for item_id in free],
        lambda pairs, _: network.same_event(pairs.features),
        memory.settings.curator,
        memory.apart,
    )


def _with_bound_items(memory: Memory, groups: Sequence[Group]) -> list[Group]:
    by_key = {each.stories[0] if each.stories else str(each.rows[0]): each for each in groups}
    for item in memory.waiting.values():
        story = memory.bound.get(item.id)
        if key := story or item.series:
            own = by_key.setdefault(key, Group([], [story] if story else []))
            own.rows.append(memory.row_of[item.id])
    return sorted(by_key.values(), key=lambda each: min(each.rows))


class _Reader:
    def __init__(
        self, memory: Memory, grouped: Grouping, known: dict[str, list[LedgerEntry]]
    ) -> None:
        self._memory = memory
        self._confidence = defaultdict(lambda: 1.0, grouped.confidence)
        self._known = known

    def decisions(self, groups: Sequence[Group]) -> list[Decision]:
        return [decision for each in groups for decision in self._read(each)]

    def _read(self, group: Group) -> list[Decision]:
        memory = self._memory
        items = [memory.waiting[memory.index.profiles[row].item_id] for row in sorted(group.rows)]
        items.sort(key=lambda item: item.published)
        story = group.stories[0] if group.stories else items[0].id
        held = novelty.Held(
            changes=[(e.change_type, e.quote.raw) for e in self._known.get(story, [])]
        )
        for row in memory.rows_of.get(story, []):
            held.add(memory.index.profiles[row])
        decisions = []
        for place, (item, echoes) in enumerate(zip(items, self._echoes(items), strict=True)):
            later = [
                memory.profile(each.id)
                for each in items[place + 1 : place + 30]
                if each.publisher != item.publisher
            ]
            finding, reason = self._find(item, held, later, opens=item.id == story)
            held.add(memory.profile(item.id))
            if finding.change_type != ChangeType.NO_MATERIAL_CHANGE:
                held.changes.append((finding.change_type, finding.quote.raw or item.title.raw))
            sure = min(
                finding.confidence if item.id != story else 1,
                self._confidence[memory.row_of[item.id]],
            )
            weighed = {"importance": round(1 - 0.6 / echoes**0.5, 3), "confidence": round(sure, 3)}
            finding = finding.model_copy(update=weighed)
            decisions.append(
                Decision(item_id=item.id, story=story, reason=Untrusted(reason), finding=finding)
            )
        return decisions

    def _find(
        self, item: Item, held: novelty.Held, later: Sequence[Profile], *, opens: bool
    ) -> tuple[Finding, str]:
        index = self._memory.index
        if opens:
            return changes.opening(item), reasons.for_opening(item, index)
        if not held.profiles:  # its story has been silent for longer than the look-back
            change = (
                ChangeType.UPDATE
                if item.series and not item.routine
                else ChangeType.NO_MATERIAL_CHANGE
            )
            return Finding(change_type=change), "It continues a story from before the look-back."
        weighed = novelty.weigh(item, self._memory.profile(item.id), held, index, later)
        finding, why = changes.assess(item, weighed, held, changes.shipped())
        return finding, f"{reasons.for_joining(item, held, index)} {why}"

    def _echoes(self, items: Sequence[Item]) -> list[int]:
        """How many publishers have a headline like each item's: what many report matters more."""
        if len(items) == 1:
            return [1]
        profiles = [self._memory.profile(item.id) for item in items]
        sparse = self._memory.index.vectors(CHANNELS.index("title"), profiles)
        titles = within(sparse, np.unique(sparse.indices))
        if len(items) > 12:  # in a large story, every headline has its subject's name
            titles *= (titles > 0).mean(axis=0) < 0.3
            titles /= np.linalg.norm(titles, axis=1, keepdims=True) + 1e-9
        alike = titles @ titles.T > _ECHO
        return [
            len({items[at].publisher for at in np.flatnonzero(row).tolist()}) or 1 for row in alike
        ]
