"""A story across its days."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal

from asyncpg import Record as Row
from pydantic import AwareDatetime

from signalforge_reader.screen import Screen
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.briefs import BriefStory, Source
from signalforge_shared.domain.ledger import ChangeType, as_the_reader_meets_it
from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted

_LATEST_ENTRIES = 1000
_CORRECTIONS = """
    SELECT left(correction ->> 'at', 10) AS date, what_is_new AS what FROM corrections
    WHERE story_id = $1 OR correction ->> 'other_story' = $1 ORDER BY id
"""


class Change(Record):
    """A ledger entry."""

    change_type: ChangeType
    what_is_new: Untrusted
    known_before: Untrusted | None
    """The entry that it was compared with."""
    item_id: str
    version: int
    url: str
    publisher: str
    quote: Untrusted
    importance: float
    judge: str


class Day(Record):
    date: datetime.date
    change_type: ChangeType
    items: int
    publishers: int
    changes: list[Change]
    reported: list[BriefStory]
    """What that date's briefs said of it."""


class Publisher(Record):
    publisher: str
    items: list[Source]


class Reading(Record):
    time: AwareDatetime
    value: Decimal
    unit: str
    text: Untrusted


class Corrected(Record):
    date: datetime.date
    what: Untrusted


class Story(Record):
    story_id: str
    """The surviving id, if the story that was asked for has been merged."""
    title: Untrusted
    timeline: list[Day]
    sources: list[Publisher]
    readings: list[Reading]
    """Of the number that it tracks, if any."""
    corrections: list[Corrected] = []


async def load(
    database: Database,
    lineage: str,
    story_id: str,
    *,
    unpublished: bool,
    screen: Screen | None = None,
) -> Story | None:
    story = await database.fetchrow(
        """
        SELECT survivor.id, survivor.title FROM stories s JOIN stories survivor ON survivor.id = s.survivor_id
        WHERE s.id = $1 AND s.lineage = $2
        """,
        story_id,
        lineage,
    )
    if not story:
        return None
    reported = defaultdict(list)
    for date, each in await told(database, story["id"], screen):
        reported[date].append(each)
    if unpublished and not (screen and await screen.affects_story(story["id"])):
        return await _from_ledger(database, story["id"], story["title"], reported)
    return _from_briefs(story["id"], reported) if reported else None


async def told(
    database: Database, survivor_id: str, screen: Screen | None
) -> list[tuple[datetime.date, BriefStory]]:
    """What each brief said of a story, the oldest first."""
    rows = await database.fetch(
        """
        SELECT b.date, bs.content FROM stories alias JOIN brief_stories bs ON bs.story_id = alias.id
        JOIN briefs b ON b.edition_id = bs.edition_id
        WHERE alias.survivor_id = $1 ORDER BY bs.edition_id, bs.rank DESC
        """,
        survivor_id,
    )
    whole = [BriefStory.model_validate(row["content"]) for row in rows]
    shown: Sequence[BriefStory | None] = await screen.stories(whole) if screen else whole
    return [(row["date"], each) for row, each in zip(rows, shown, strict=True) if each]


def _from_briefs(story_id: str, reported: dict[datetime.date, list[BriefStory]]) -> Story:
    timeline = [
        Day(
            date=date,
            change_type=told[-1].change_type,
            items=sum(len(each.sources) for each in told),
            publishers=max(each.publishers for each in told),
            changes=[],
            reported=told,
        )
        for date, told in reported.items()
    ]
    sources = [source for day in timeline for told in day.reported for source in told.sources]
    title = timeline[-1].reported[-1].title
    return Story(
        story_id=story_id,
        title=title,
        timeline=timeline,
        sources=_by_publisher(sources),
        readings=[],
    )


async def _from_ledger(
    database: Database, story_id: str, title: str, reported: dict[datetime.date, list[BriefStory]]
) -> Story:
    rows = await database.fetch(
        """
        SELECT l.*, coalesce(e.date, current_date) AS date, i.url, i.publisher, i.title, i.series,
               i.discussions,
               (SELECT what_is_new FROM ledger_entries WHERE id = l.compared_with) AS known_before
        FROM (SELECT * FROM story_entries WHERE story_id = $1 ORDER BY id DESC LIMIT $2) l
        JOIN editions e ON e.id = l.edition_id
        JOIN versioned_items i ON (i.id, i.version) = (l.item_id, l.version)
        ORDER BY l.id
        """,
        story_id,
        _LATEST_ENTRIES,
    )
    dates = {*reported, *(row["date"] for row in rows)}
    by_date = {date: [row for row in rows if row["date"] == date] for date in dates}
    timeline = [
        Day(
            date=date,
            change_type=_type_on(date, own, reported),
            items=len({row["item_id"] for row in own}),
            publishers=len({row["publisher"] for row in own}),
            changes=[
                Change(**row) for row in own if row["change_type"] != ChangeType.NO_MATERIAL_CHANGE
            ],
            reported=reported.get(date, []),
        )
        for date, own in sorted(by_date.items())
    ]
    latest = next((day.reported[-1].title for day in reversed(timeline) if day.reported), None)
    return Story(
        story_id=story_id,
        title=latest or Untrusted(title),
        timeline=timeline,
        sources=_by_publisher([Source(**row) for row in rows]),
        corrections=[Corrected(**row) for row in await database.fetch(_CORRECTIONS, story_id)],
        readings=await _readings(database, story_id) if any(row["series"] for row in rows) else [],
    )


def _type_on(
    date: datetime.date, entries: list[Row], reported: dict[datetime.date, list[BriefStory]]
) -> ChangeType:
    """As that day's brief had it, or else as the reader would have met its last development."""
    if date in reported:
        return reported[date][-1].change_type
    types = [ChangeType(row["change_type"]) for row in entries]
    changes = [each for each in types if each != ChangeType.NO_MATERIAL_CHANGE]
    if not changes:
        return ChangeType.NO_MATERIAL_CHANGE
    return as_the_reader_meets_it(changes[-1], told_before=any(each < date for each in reported))


async def _readings(database: Database, story_id: str) -> list[Reading]:
    """A revision takes the place of the value that it revises."""
    rows = await database.fetch(
        """
        SELECT DISTINCT ON (f.time) f.time, f.value, f.unit, f.text
        FROM placements p JOIN items i ON i.id = p.item_id JOIN facts f ON f.item_id = i.id
        WHERE p.story_id = $1 AND f.series IS NOT NULL
        ORDER BY f.time DESC, i.position DESC, f.span LIMIT 200
        """,
        story_id,
    )
    return [Reading(**row) for row in reversed(rows)]


def _by_publisher(sources: list[Source]) -> list[Publisher]:
    distinct = {source.item_id: source for source in sources}.values()
    return [
        Publisher(publisher=name, items=[source for source in distinct if source.publisher == name])
        for name, _ in Counter(source.publisher for source in distinct).most_common()
    ]
