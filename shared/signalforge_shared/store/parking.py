"""Events that a service has set aside."""

import datetime
from collections.abc import Sequence

from signalforge_shared.database.connections import Database
from signalforge_shared.events import Event, ServiceName
from signalforge_shared.untrusted import printable

# Undone work whose event was parked is announced again after this long.
REST = datetime.timedelta(minutes=10)


async def park(
    database: Database,
    service: ServiceName,
    *,
    lineage: str | None,
    subject: str,
    payload: str,
    error: str,
) -> None:
    await database.execute(
        """
        INSERT INTO parked_events (lineage, service, subject, payload, error)
        VALUES ((SELECT name FROM lineages WHERE name = $1), $2, $3, $4, $5)
        ON CONFLICT (service, md5(payload)) DO UPDATE SET error = $5, parked_at = now()
        """,
        lineage,
        service,
        subject,
        printable(payload),
        printable(error),
    )


async def is_resting(database: Database, service: ServiceName, event: Event) -> bool:
    return bool(
        await database.fetchval(
            """
            SELECT parked_at > now() - $3::interval FROM parked_events
            WHERE service = $1 AND md5(payload) = md5($2)
            """,
            service,
            event.model_dump_json(),
            REST,
        )
    )


async def clear(database: Database, service: ServiceName, event: Event) -> None:
    """Forget that an event was parked, now that it has been handled."""
    await database.execute(
        "DELETE FROM parked_events WHERE service = $1 AND md5(payload) = md5($2)",
        service,
        event.model_dump_json(),
    )


async def release(admin: Database, numbers: Sequence[int] | None, *, retry: bool) -> int:
    """Unpark these events, or all. A retried one is relayed by the service that parked it."""
    count: int = await admin.fetchval(
        r"""
        WITH released AS (
            DELETE FROM parked_events WHERE $1::bigint[] IS NULL OR id = ANY($1) RETURNING *
        ), sent AS (
            INSERT INTO outbox (lineage, service, subject, payload)
            SELECT coalesce(lineage, 'default'), service, regexp_replace(subject, '[^.]+$', service), payload
            FROM released WHERE $2
        )
        SELECT count(*) FROM released
        """,
        numbers,
        retry,
    )
    return count
