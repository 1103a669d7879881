"""A story across its days."""

import datetime
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from pydantic import AwareDatetime

from signalforge_reader.queries import newsletters, timeline
from signalforge_reader.queries.timeline import Change, Day, Entry, Standing, Told
from signalforge_reader.screen import Screen
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.briefs import BriefStory, Source
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted

_LATEST_ENTRIES = 1000
_CORRECTIONS = """
    SELECT left(correction ->> 'at', 10) AS date, what_is_new AS what, kind FROM corrections
    WHERE story_id = $1 OR correction ->> 'other_story' = $1 ORDER BY id
"""
_REWRITING = ("split", "retype")  # after these, how an edition ranked the story no longer holds


class Coverage(Record):
    date: datetime.date
    items: int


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
    coverage: list[Coverage] = []
    """How many items it gained on each date that brought any, whether or not a brief told it."""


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
    cards = await told(database, story["id"], screen)
    is_mixed = bool(screen and await screen.affects_story(story["id"]))
    if unpublished and not is_mixed:
        return await _whole(database, story["id"], Untrusted(story["title"]), cards)
    return await _as_published(database, story["id"], cards, is_mixed) if cards else None


async def told(database: Database, survivor_id: str, screen: Screen | None) -> list[Told]:
    """What each brief said of a story, the oldest first."""
    rows = await database.fetch(
        """
        SELECT b.date, b.edition, bs.content
        FROM stories alias JOIN brief_stories bs ON bs.story_id = alias.id
        JOIN briefs b ON b.edition_id = bs.edition_id
        WHERE alias.survivor_id = $1 ORDER BY bs.edition_id, bs.rank DESC
        """,
        survivor_id,
    )
    whole = [BriefStory.model_validate(row["content"]) for row in rows]
    shown: Sequence[BriefStory | None] = await screen.stories(whole) if screen else whole
    return [
        Told(row["date"], row["edition"], card)
        for row, card in zip(rows, shown, strict=True)
        if card
    ]


async def _whole(database: Database, story_id: str, title: Untrusted, cards: list[Told]) -> Story:
    # However long the story is, the entries that record its developments are kept.
    rows = await database.fetch(
        """
        SELECT l.*, coalesce(e.date, current_date) AS date, i.url, i.publisher, i.title, i.series,
               i.discussions, m.development_id, m.reports,
               (SELECT what_is_new FROM ledger_entries WHERE id = l.compared_with) AS known_before
        FROM (
            SELECT * FROM story_entries WHERE story_id = $1
            ORDER BY item_id = ANY($3) DESC, change_type <> 'NO_MATERIAL_CHANGE' DESC, id DESC LIMIT $2
        ) l
        JOIN editions e ON e.id = l.edition_id JOIN development_items m ON m.entry_id = l.id
        JOIN versioned_items i ON (i.id, i.version) = (l.item_id, l.version)
        ORDER BY l.id
        """,
        *(story_id, _LATEST_ENTRIES, list(_listed_sources(cards))),
    )
    entries = [
        Entry(row["date"], row["development_id"], row["reports"], Source(**row), Change(**row))
        for row in rows
    ]
    corrections = await database.fetch(_CORRECTIONS, story_id)
    is_rewritten = any(row["kind"] in _REWRITING for row in corrections)
    standings = [] if is_rewritten else await _standings(database, story_id)
    coverage = await _coverage(database, story_id, unpublished=True, mailed=True)
    ranked = (
        s.title for s in reversed(standings) if s.change_type != ChangeType.NO_MATERIAL_CHANGE
    )
    return Story(
        story_id=story_id,
        title=cards[-1].card.title if cards else next(ranked, title),
        timeline=timeline.days(story_id, entries, cards, standings, coverage),
        sources=_by_publisher([entry.source for entry in entries]),
        corrections=[Corrected(**row) for row in corrections],
        readings=await _readings(database, story_id) if any(row["series"] for row in rows) else [],
        coverage=[Coverage(date=date, items=items) for date, items in coverage.items()],
    )


async def _as_published(
    database: Database, story_id: str, cards: list[Told], is_mixed: bool
) -> Story:
    """Every word is a brief's. The ledger only counts the items, and says which belong together."""
    sources = _listed_sources(cards)
    rows = await database.fetch(
        """
        SELECT e.date, m.development_id, m.reports, l.item_id
        FROM story_entries l JOIN editions e ON e.id = l.edition_id
        JOIN development_items m ON m.entry_id = l.id
        WHERE l.item_id = ANY($1) AND e.date IS NOT NULL ORDER BY l.id
        """,
        list(sources),
    )
    entries = [
        Entry(row["date"], row["development_id"], row["reports"], sources[row["item_id"]], None)
        for row in rows
    ]
    coverage = await _coverage(database, story_id, unpublished=False, mailed=not is_mixed)
    return Story(
        story_id=story_id,
        title=cards[-1].card.title,
        timeline=timeline.days(story_id, entries, cards, [], coverage),
        sources=_by_publisher(list(sources.values())),
        readings=[],
        coverage=[Coverage(date=date, items=items) for date, items in coverage.items()],
    )


def _listed_sources(cards: Sequence[Told]) -> dict[str, Source]:
    return {source.item_id: source for each in cards for source in each.card.sources}


async def _standings(database: Database, story_id: str) -> list[Standing]:
    rows = await database.fetch(
        """
        SELECT b.date, b.edition, shown.* FROM stories alias
        JOIN shown_stories shown ON shown.story_id = alias.id
        JOIN briefs b ON b.edition_id = shown.edition_id
        WHERE alias.survivor_id = $1 ORDER BY shown.edition_id, shown.rank
        """,
        story_id,
    )
    return [Standing(**row) for row in rows]


async def _coverage(
    database: Database, story_id: str, *, unpublished: bool, mailed: bool
) -> dict[datetime.date, int]:
    rows = await database.fetch(
        f"""
        SELECT coalesce(e.date, current_date), count(DISTINCT l.item_id)
        FROM story_entries l JOIN editions e ON e.id = l.edition_id
        WHERE l.story_id = $1 AND ($2 OR e.state IN ('published', 'failed'))
          AND ($3 OR NOT EXISTS ({newsletters.MAILED} AND i.id = l.item_id))
        GROUP BY 1 ORDER BY 1
        """,
        *(story_id, unpublished, mailed),
    )
    return {row[0]: row[1] for row in rows}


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
