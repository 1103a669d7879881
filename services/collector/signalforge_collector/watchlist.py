"""The rows of the watchlist: which sources are due, who is visiting them, and how it went."""

import datetime
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Connection, Database
from signalforge_shared.events import CollectRequested
from signalforge_shared.store import outbox
from signalforge_shared.store.lineages import DEFAULT

LEASE = datetime.timedelta(seconds=20)

_SOURCES_IN_AN_EVENT = 8


@dataclass(frozen=True)
class Claim:
    id: str
    cursor: dict[str, Any]
    first: bool
    failures: int
    wants_articles: bool
    paused_for: datetime.timedelta


async def lock(transaction: Connection) -> None:
    """Wait until nobody else is changing the rows, and keep them from it until the commit."""
    await transaction.execute("SELECT pg_advisory_xact_lock(hashtext('signalforge.watchlist'))")


async def follow(transaction: Connection, settings: Settings) -> None:
    """Make the rows match the configuration. A source that leaves keeps its cursor."""
    sources = list(settings.watchlist.values())
    await lock(transaction)
    await transaction.execute(
        """
        WITH listed AS (
            INSERT INTO sources AS s (lineage, id, kind, name, site, title)
            SELECT $1, * FROM unnest($2::text[], $3::text[], $4::text[], $5::text[], $6::text[])
            ON CONFLICT (lineage, id) DO UPDATE
            SET active = true, name = excluded.name, title = coalesce(excluded.title, s.title)
            WHERE NOT s.active OR s.name <> excluded.name
        )
        UPDATE sources SET active = false, requested_at = NULL
        WHERE lineage = $1 AND active AND id <> ALL($2)
        """,
        DEFAULT,
        *(
            [getattr(each, key) for each in sources]
            for key in ("id", "kind", "label", "site", "name")
        ),
    )


async def request(transaction: Connection, *, due_only: bool) -> None:
    """Ask for a visit to each source. One that is waiting for a visit is not asked for twice."""
    rows = await transaction.fetch(
        """
        UPDATE sources SET requested_at = now()
        WHERE (lineage, id) IN (
            SELECT lineage, id FROM sources
            WHERE lineage = $1 AND active AND requested_at IS NULL
              AND (next_try_at <= now() OR NOT $2)
            FOR UPDATE SKIP LOCKED
        )
        RETURNING id
        """,
        DEFAULT,
        due_only,
    )
    for event in _events([row["id"] for row in rows]):
        await outbox.emit(transaction, event)


async def unvisited(database: Database) -> list[CollectRequested]:
    """The requests that no living replica is working on."""
    rows = await database.fetch(
        """
        SELECT id FROM sources
        WHERE lineage = $1 AND requested_at < now() - interval '2 seconds'
          AND (leased_until IS NULL OR leased_until < now())
        ORDER BY id
        """,
        DEFAULT,
    )
    return _events([row["id"] for row in rows])


def _events(source_ids: Sequence[str]) -> list[CollectRequested]:
    return [
        CollectRequested(
            lineage=DEFAULT, source_ids=tuple(source_ids[at : at + _SOURCES_IN_AN_EVENT])
        )
        for at in range(0, len(source_ids), _SOURCES_IN_AN_EVENT)
    ]


async def claim(database: Database, source_ids: Iterable[str]) -> list[Claim]:
    """Of two replicas that were sent the same request, one gets each source."""
    rows = await database.fetch(
        """
        UPDATE sources s SET leased_until = now() + $3
        WHERE lineage = $1 AND id = ANY($2) AND requested_at IS NOT NULL
          AND (leased_until IS NULL OR leased_until < now())
        RETURNING id, cursor, last_success_at IS NULL AS first, failures,
            EXISTS (SELECT FROM wanted_articles w WHERE w.source_id = s.id) AS wants_articles,
            coalesce(
                (SELECT paused_until - now() FROM sites WHERE (lineage, site) = ($1, s.site)), '0'
            ) AS paused_for
        """,
        DEFAULT,
        list(source_ids),
        LEASE,
    )
    return [Claim(**row) for row in rows]


async def extend_leases(
    database: Database, source_ids: Iterable[str], by: datetime.timedelta
) -> None:
    await database.execute(
        """
        UPDATE sources SET leased_until = now() + $3
        WHERE (lineage, id) IN (
            SELECT lineage, id FROM sources
            WHERE lineage = $1 AND id = ANY($2) AND leased_until IS NOT NULL FOR UPDATE SKIP LOCKED
        )
        """,
        DEFAULT,
        list(source_ids),
        by,
    )


async def record_harvest(
    database: Database,
    source_id: str,
    *,
    items: int = 0,
    dropped: Counter[str],
    cursor: object = None,
    title: str | None = None,
) -> None:
    await database.execute(
        """
        UPDATE sources SET
            cursor = coalesce($3, cursor),
            title = coalesce($4, title),
            items = items + $5,
            fruitful_visits = fruitful_visits + ($5 > 0)::integer,
            first_item_at = coalesce(first_item_at, CASE WHEN $5 > 0 THEN now() END),
            last_item_at = CASE WHEN $5 > 0 THEN now() ELSE last_item_at END,
            dropped = dropped || (
                SELECT coalesce(
                    jsonb_object_agg(key, value::int + coalesce((dropped -> key)::bigint, 0)), '{}'
                )
                FROM jsonb_each($6)
            )
        WHERE lineage = $1 AND id = $2
        """,
        DEFAULT,
        source_id,
        cursor,
        title,
        items,
        dict(+dropped),
    )


async def end_visit(
    database: Database,
    source_id: str,
    *,
    wait: datetime.timedelta,
    error: str | None = None,
    failed: bool = False,
    disabled: bool = False,
) -> None:
    await database.execute(
        """
        UPDATE sources SET
            requested_at = NULL, leased_until = NULL, last_try_at = now(), next_try_at = now() + $3,
            error = $4, disabled = $6,
            failures = CASE WHEN $5 THEN failures + 1 ELSE 0 END,
            last_success_at = CASE WHEN $5 THEN last_success_at ELSE now() END
        WHERE lineage = $1 AND id = $2
        """,
        DEFAULT,
        source_id,
        wait,
        error,
        failed,
        disabled,
    )


async def wake_disabled(database: Database) -> None:
    """A new process may have been given the key that a source lacked."""
    await database.execute("UPDATE sources SET next_try_at = now() WHERE disabled")
