"""Published briefs."""

import datetime

from pydantic import AwareDatetime

from signalforge_reader.queries import paging
from signalforge_reader.queries.paging import Page
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.briefs import Brief
from signalforge_shared.domain.materials import Counts
from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted

CURSOR = r"^[12]\d{3}-\d\d-\d\d\.\d{1,6}$"

_NEWEST_FIRST = """
    FROM briefs b WHERE lineage = $1 AND (date::text, edition) < ($2, $3)
    ORDER BY date DESC, edition DESC LIMIT $4
"""


class BriefSummary(Record):
    date: datetime.date
    edition: int
    published_at: AwareDatetime
    counts: Counts
    degraded: bool
    headlines: list[Untrusted]


class Editions(Page[Brief]):
    earlier: datetime.date | None = None
    """The nearest date before it that has a brief."""
    later: datetime.date | None = None


async def listed(database: Database, lineage: str, cursor: str | None, limit: int) -> Page[Brief]:
    rows = await database.fetch(
        f"SELECT content {_NEWEST_FIRST}", lineage, *_before(cursor), limit + 1
    )
    return paging.cut([Brief.model_validate(row["content"]) for row in rows], limit, _cursor)


async def summaries(
    database: Database, lineage: str, cursor: str | None, limit: int
) -> Page[BriefSummary]:
    rows = await database.fetch(
        f"""
        SELECT date, edition, content -> 'published_at' AS published_at, content -> 'counts' AS counts,
               content -> 'degraded' <> '[]' AS degraded,
               jsonb_path_query_array(content, '$.stories[0 to 2].title') AS headlines
        {_NEWEST_FIRST}
        """,
        *(lineage, *_before(cursor), limit + 1),
    )
    return paging.cut([BriefSummary(**row) for row in rows], limit, _cursor)


def summary_of(brief: Brief) -> BriefSummary:
    headlines = [story.title for story in brief.stories[:3]]
    return BriefSummary(**dict(brief) | {"degraded": bool(brief.degraded)}, headlines=headlines)


async def standing(database: Database, lineage: str) -> tuple[datetime.datetime, int]:
    """When the lineage was made, and how many briefs it has."""
    ((created, published),) = await database.fetch(
        "SELECT created_at, (SELECT count(*) FROM briefs WHERE lineage = $1) FROM lineages WHERE name = $1",
        lineage,
    )
    return created, published


async def of_date(database: Database, lineage: str, date: datetime.date) -> Editions:
    rows = await database.fetch(
        "SELECT content FROM briefs WHERE lineage = $1 AND date = $2 ORDER BY edition DESC",
        lineage,
        date,
    )
    ((earlier, later),) = await database.fetch(
        """
        SELECT (SELECT max(date) FROM briefs WHERE lineage = $1 AND date < $2),
               (SELECT min(date) FROM briefs WHERE lineage = $1 AND date > $2)
        """,
        lineage,
        date,
    )
    found = [Brief.model_validate(row["content"]) for row in rows]
    return Editions(results=found, earlier=earlier, later=later)


async def edition_id(
    database: Database, lineage: str, date: datetime.date, edition: int | None
) -> int | None:
    found: int | None = await database.fetchval(
        """
        SELECT edition_id FROM briefs WHERE lineage = $1 AND date = $2 AND edition = coalesce($3, edition)
        ORDER BY edition DESC LIMIT 1
        """,
        *(lineage, date, edition),
    )
    return found


def _before(cursor: str | None) -> tuple[str, int]:
    date, _, edition = (cursor or "9999-12-31.0").partition(".")
    return date, int(edition)


def _cursor(brief: Brief | BriefSummary) -> str:
    return f"{brief.date}.{brief.edition}"
