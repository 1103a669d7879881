"""Reading published briefs."""

import datetime

from signalforge_shared.database.connections import Database
from signalforge_shared.domain.briefs import Brief
from signalforge_shared.rendering import catching_up
from signalforge_shared.store import corrections

_MOST_BRIEFS = 100  # in one catch-up, whose title says from when it runs


async def latest(
    database: Database, lineage: str, date: datetime.date | None = None
) -> Brief | None:
    """The lineage's latest brief, or its latest of one date."""
    content = await database.fetchval(
        """
        SELECT content FROM briefs WHERE lineage = $1 AND ($2::date IS NULL OR date = $2)
        ORDER BY date DESC, edition DESC LIMIT 1
        """,
        lineage,
        date,
    )
    return Brief.model_validate(content) if content else None


async def of_edition(database: Database, edition_id: int) -> Brief | None:
    content = await database.fetchval(
        "SELECT content FROM briefs WHERE edition_id = $1", edition_id
    )
    return Brief.model_validate(content) if content else None


async def since(
    database: Database,
    lineage: str,
    first: datetime.date,
    last: datetime.date = datetime.date.max,
    most: int | None = None,
) -> Brief | None:
    """The briefs of these dates as one, with at most so many stories. None if there are none."""
    rows = await database.fetch(
        """
        SELECT content FROM briefs WHERE lineage = $1 AND date BETWEEN $2 AND $3
        ORDER BY edition_id DESC LIMIT $4
        """,
        *(lineage, first, last, _MOST_BRIEFS),
    )
    if not (found := [Brief.model_validate(row["content"]) for row in reversed(rows)]):
        return None
    if len(found) == _MOST_BRIEFS:
        first = found[0].date
    told = [story.story_id for brief in found for story in brief.stories]
    aliases = await database.fetch("SELECT id, survivor_id FROM stories WHERE id = ANY($1)", told)
    survivors = {row["id"]: row["survivor_id"] for row in aliases}
    unwanted = await corrections.unwanted(database, lineage)
    return catching_up.compose(found, first, survivors, unwanted, most)


async def of_week(database: Database, lineage: str, last: datetime.date, most: int) -> Brief | None:
    """The seven days up to this one."""
    first = datetime.date.fromordinal(max(last.toordinal() - 6, 1))
    return await since(database, lineage, first, last, most)
