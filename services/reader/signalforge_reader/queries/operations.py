"""How the system is doing: services, runs and spend."""

import datetime

from pydantic import AwareDatetime

from signalforge_reader.queries import paging
from signalforge_reader.queries.paging import Page
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.editions import EditionState
from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted


class Run(Record):
    """An edition on its way to a brief."""

    id: int
    state: EditionState
    date: datetime.date | None
    opened_at: AwareDatetime
    close_requested_at: AwareDatetime | None
    published_at: AwareDatetime | None
    items: int
    decided: int
    rejections: int
    failure: Untrusted | None


class Spend(Record):
    day: datetime.date
    stage: str
    model: str
    calls: int
    input_tokens: int
    """All that were sent, cached or not."""
    cached_tokens: int
    output_tokens: int
    usd: float


class Heartbeat(Record):
    service: str
    replicas: int
    waiting: int
    """Events that it has yet to handle."""


class Parked(Record):
    id: int
    service: str
    subject: Untrusted
    error: Untrusted
    parked_at: AwareDatetime


class Progress(Record):
    """How far the first brief has come."""

    sources: int
    sources_tried: int
    sources_failing: int
    items: int
    too_old: int
    """Entries that were skipped as older than `max_age_days`."""
    closing: bool


async def runs(database: Database, lineage: str, before: int | None, limit: int) -> Page[Run]:
    rows = await database.fetch(
        """
        SELECT e.*, b.published_at,
               coalesce((b.content #> '{counts,items}')::bigint, (
                   SELECT count(*) FROM items WHERE edition_id = e.id
               )) AS items,
               coalesce((b.content #> '{counts,items}')::bigint, (
                   SELECT count(*) FROM decisions WHERE edition_id = e.id
               )) AS decided,
               (SELECT count(*) FROM drafts d JOIN rejections r ON r.draft_id = d.id
                WHERE d.edition_id = e.id) AS rejections
        FROM (
            SELECT * FROM editions WHERE lineage = $1 AND ($2::bigint IS NULL OR id < $2)
            ORDER BY id DESC LIMIT $3
        ) e LEFT JOIN briefs b ON b.edition_id = e.id ORDER BY e.id DESC
        """,
        *(lineage, before, limit + 1),
    )
    return paging.cut([Run(**row) for row in rows], limit, lambda run: run.id)


async def spend(database: Database, lineage: str, days: int) -> list[Spend]:
    """The last days on which anything was spent."""
    rows = await database.fetch(
        """
        SELECT day, stage, model, count(*) AS calls, sum(cache_read_tokens) AS cached_tokens,
               sum(input_tokens + cache_write_tokens + cache_read_tokens) AS input_tokens,
               sum(output_tokens) AS output_tokens, sum(usd) AS usd
        FROM model_calls
        WHERE lineage = $1 AND day > (SELECT max(day) FROM model_calls WHERE lineage = $1) - $2::integer
        GROUP BY 1, 2, 3 ORDER BY 1 DESC, 2, 3
        """,
        lineage,
        days,
    )
    return [Spend(**row) for row in rows]


async def heartbeats(database: Database) -> list[Heartbeat]:
    rows = await database.fetch(
        """
        SELECT service, count(*) AS replicas, max(waiting) AS waiting FROM heartbeats
        WHERE seen_at > now() - interval '20 seconds' GROUP BY 1 ORDER BY 1
        """
    )
    return [Heartbeat(**row) for row in rows]


async def parked(database: Database) -> list[Parked]:
    return [
        Parked(**row) for row in await database.fetch("SELECT * FROM parked_events ORDER BY id")
    ]


async def progress(database: Database, lineage: str) -> Progress:
    row = await database.fetchrow(
        """
        SELECT count(*) AS sources, count(last_try_at) AS sources_tried,
               count(*) FILTER (WHERE failures > 0) AS sources_failing,
               coalesce(sum((dropped -> 'too_old')::bigint), 0) AS too_old,
               (SELECT count(*) FROM items WHERE lineage = $1) AS items,
               EXISTS (SELECT FROM editions WHERE lineage = $1 AND state IN ('sealed', 'frozen')) AS closing
        FROM sources WHERE lineage = $1 AND active
        """,
        lineage,
    )
    assert row
    return Progress(**row)
