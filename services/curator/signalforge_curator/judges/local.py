"""The local judge, which needs no key: it matches all that is waiting at once, then records it."""

import asyncio
import dataclasses
from collections.abc import Mapping, Sequence

from signalforge_curator import storage
from signalforge_curator.judges.tools import Tools
from signalforge_curator.ledger import reasons
from signalforge_curator.ledger.decider import Decider
from signalforge_curator.ledger.decisions import Decision, Signature
from signalforge_curator.look_back import LookBack
from signalforge_curator.matching.matches import StoryMatch
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.drafts import LOCAL_JUDGE
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.untrusted import Untrusted

_STORIES_IN_A_COMMIT = 300


class LocalJudge:
    name = LOCAL_JUDGE

    async def decide(self, connection: Connection, look_back: LookBack, *, closing: bool) -> None:
        interests = look_back.settings.interests_version
        tools = Tools(
            connection, look_back, Signature(judge=self.name, interests_version=interests)
        )
        decider = Decider(look_back.known, look_back.waiting, look_back.weights.types)
        matched = [await _merged(each, tools) for each in await asyncio.to_thread(look_back.match)]
        for start in range(0, len(matched), _STORIES_IN_A_COMMIT):
            some = matched[start : start + _STORIES_IN_A_COMMIT]
            before = await _types_so_far(connection, [s for each in some for s in each.earlier])
            await tools.record(await asyncio.to_thread(_decisions, decider, some, before))
        # These come last, so that an edit is weighed against the day's other reports too.
        await _continue_bound_items(tools, decider)


async def _merged(match: StoryMatch, tools: Tools) -> StoryMatch:
    """With the earlier stories that it bridges made one."""
    known = tools.look_back.known
    survivors = match.earlier[:1]
    for other in match.earlier[1:]:
        bridge = known.index.profiles[match.developments[0].rows[0]].item_id
        reason = reasons.for_merging(tools.look_back.waiting[bridge], known.index)
        survivors = [await tools.merge(other, survivors[0], Untrusted(reason))]
    return dataclasses.replace(match, earlier=survivors)


async def _continue_bound_items(tools: Tools, decider: Decider) -> None:
    look_back = tools.look_back
    before = await _types_so_far(tools.connection, list(look_back.bound.values()))
    first_readings: dict[str | None, str] = {}
    decisions = []
    for item in sorted(look_back.waiting.values(), key=lambda each: each.published):
        story = look_back.bound.get(item.id) or first_readings.get(item.series)
        if story or item.series:
            decisions.append(decider.continuation(item, story, before.get(story or "", [])))
        if item.series and not story:
            first_readings[item.series] = item.id
    await tools.record(decisions)


async def _types_so_far(
    connection: Connection, story_ids: Sequence[str]
) -> dict[str, list[ChangeType]]:
    changes = await storage.ledger.changes_of(connection, story_ids)
    return {story: [entry.change_type for entry in own] for story, own in changes.items()}


def _decisions(
    decider: Decider, matched: Sequence[StoryMatch], before: Mapping[str, list[ChangeType]]
) -> list[Decision]:
    return [
        decision
        for match in matched
        for decision in decider.story(match, before.get(next(iter(match.earlier), ""), []))
    ]
