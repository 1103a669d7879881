"""The local judge: groups all that is waiting at once, then reads each story's items in order."""

import asyncio
import itertools
from collections.abc import Sequence

from signalforge_curator import ledger
from signalforge_curator.judge import Decision, Finding, Signature
from signalforge_curator.local import changes, grouping, reading, reasons, weights
from signalforge_curator.local.grouping import Group, Grouping
from signalforge_curator.local.novelty import Held
from signalforge_curator.memory import Memory
from signalforge_curator.tools import Tools
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.drafts import LOCAL_JUDGE
from signalforge_shared.domain.ledger import SLIGHT, LedgerEntry
from signalforge_shared.untrusted import Untrusted

_STORIES_IN_A_COMMIT = 300
_DOUBTFUL = 0.65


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
            await tools.record(await asyncio.to_thread(_decisions, memory, some, grouped, known))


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


def _decisions(
    memory: Memory, groups: Sequence[Group], grouped: Grouping, known: dict[str, list[LedgerEntry]]
) -> list[Decision]:
    decisions = []
    for each in groups:
        items = [memory.waiting[memory.index.profiles[row].item_id] for row in sorted(each.rows)]
        items.sort(key=lambda item: item.published)
        story = each.stories[0] if each.stories else items[0].id
        held = Held(
            changes=[(entry.change_type, entry.quote.raw) for entry in known.get(story, [])]
        )
        for row in memory.rows_of.get(story, []):
            held.add(memory.index.profiles[row])
        profiles = [memory.profile(item.id) for item in items]
        for read in reading.read(items, profiles, held, memory.index, changes.shipped()):
            finding = _tempered(read, grouped.confidence.get(memory.row_of[read.item.id], 1))
            decisions.append(
                Decision(
                    item_id=read.item.id,
                    story=story,
                    reason=Untrusted(read.reason),
                    finding=finding,
                )
            )
    return decisions


def _tempered(read: reading.Read, belongs: float) -> Finding:
    """An item that may not be of its story, and that nobody takes up, must not headline it."""
    found = read.finding
    stray = read.weighed and belongs < _DOUBTFUL and found.importance <= reading.ALONE
    return found.model_copy(
        update={
            "confidence": round(min(found.confidence, belongs), 3),
            "importance": SLIGHT if stray else found.importance,
        }
    )
