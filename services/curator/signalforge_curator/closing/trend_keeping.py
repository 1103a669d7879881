"""Brings the trends up to date at a close."""

import asyncio
import dataclasses
from collections.abc import Collection

from signalforge_curator import storage
from signalforge_curator.look_back import LookBack
from signalforge_curator.selecting import themes, trends
from signalforge_curator.selecting.selection import Selection
from signalforge_curator.selecting.trends import Theme
from signalforge_curator.understanding import passages
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.trends import Trend


async def advance(
    transaction: Connection, look_back: LookBack, selected: Selection, muted: Collection[str]
) -> list[Trend]:
    """Store and return the trends as they stand now. The edition's grades must be stored first."""
    edition = look_back.edition
    recent = await storage.trends.recent_stories(transaction, edition, look_back.now)
    recent = {story_id: story for story_id, story in recent.items() if story_id not in muted}
    for story in selected.ranked:
        if story.story_id in recent and recent[story.story_id].fresh:
            headline = story.headlined.headline
            recent[story.story_id] = dataclasses.replace(
                recent[story.story_id], title=passages.headline(headline), url=headline.url
            )
    earlier, last_date = await storage.trends.before(transaction, edition)
    proposals = await storage.trends.proposals(transaction, edition.id)
    named = [story.story_id for trend in earlier for story in trend.stories]
    named += [story_id for _, story_ids in proposals for story_id in story_ids]
    survivors = await storage.stories.survivors(transaction, edition.lineage, named)

    proposed = [
        Theme(label, [recent[s] for s in sorted({survivors[s] for s in story_ids}) if s in recent])
        for label, story_ids in proposals
    ]
    found = await asyncio.to_thread(
        themes.find, [*recent.values()], look_back.known, selected.floor
    )
    advanced = trends.advance(
        earlier,
        [each for each in proposed if not trends.problem_with(each.label, each.stories)] + found,
        survivors=survivors,
        days_passed=max((edition.date - last_date).days, 0) if edition.date and last_date else 0,
        edition_id=edition.id,
    )
    await storage.trends.add(transaction, edition, advanced)
    return advanced
