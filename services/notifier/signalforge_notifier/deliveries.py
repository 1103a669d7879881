"""The record of what each target has been sent, and sending what it has not."""

import asyncio
import datetime

import structlog

from signalforge_notifier import targets
from signalforge_notifier.messages import FeedbackLinks
from signalforge_notifier.news import STALE, News
from signalforge_notifier.targets.interface import NotNowError, RefusedError
from signalforge_shared import ids
from signalforge_shared.config.notify import TargetSettings
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Connection, Pool
from signalforge_shared.store.lineages import DEFAULT

log = structlog.get_logger()

GAP_SECONDS = 1.0  # chat services take about a message a second

_GRACE = datetime.timedelta(minutes=2)  # `run` may publish before the notifier has started
_LONGEST_WAIT_SECONDS = 900
_WAIT_IN_PLACE_SECONDS = 5


async def attend(
    pool: Pool, target: TargetSettings, settings: Settings, links: FeedbackLinks | None = None
) -> None:
    """Record what is new for a target, then send its parts in order for as long as it takes them."""
    async with pool.acquire() as connection:
        # Returning the connection releases the lock.
        if await connection.fetchval("SELECT pg_try_advisory_lock(hashtext($1))", target.id):
            await _record(connection, target, settings, links)
            pause: float | None = 0
            while pause is not None:
                await asyncio.sleep(pause)
                pause = await _send_next(connection, target)


async def _record(
    connection: Connection, target: TargetSettings, settings: Settings, links: FeedbackLinks | None
) -> None:
    await connection.execute(
        "INSERT INTO targets VALUES ($1, $2, now() - $3::interval) ON CONFLICT DO NOTHING",
        DEFAULT,
        target.id,
        _GRACE,
    )
    news = News(connection, target, settings, links if target.feedback_links else None)
    for key, message in await news.unsent():
        await connection.executemany(
            """
            INSERT INTO deliveries (lineage, target_id, target, message, part, content)
            VALUES ($1, $2, $3, $4, $5, $6)
            """,
            [
                (DEFAULT, target.id, target.label, key, number, part)
                for number, part in enumerate(targets.of(target).parts(message), 1)
            ],
        )


async def _send_next(connection: Connection, target: TargetSettings) -> float | None:
    """Return how long to pause before the next part, or None to stop for now."""
    row = await connection.fetchrow(
        """
        SELECT *, extract(epoch FROM next_try_at - now())::float AS wait, now() - created_at AS age
        FROM deliveries WHERE target_id = $1 AND state = 'pending' ORDER BY id LIMIT 1
        """,
        target.id,
    )
    if not row or row["wait"] > 0:
        return row["wait"] if row and row["wait"] <= _WAIT_IN_PLACE_SECONDS else None
    state, error, wait = "sent", None, 0.0
    try:
        await targets.of(target).send(row["content"], ids.derive("d", row["id"], row["created_at"]))
    except NotNowError as failure:
        state, error = "pending" if row["age"] < STALE else "failed", str(failure)
        wait = min(failure.wait or 2 ** min(row["attempts"] + 1, 20), _LONGEST_WAIT_SECONDS)
    except RefusedError as failure:
        state, error = "failed", str(failure)
    if error:
        log.warning("could not deliver", target=target.label, message=row["message"], error=error)
    # After a refusal the message's other parts are given up too: some services ban those who go on.
    await connection.execute(
        """
        UPDATE deliveries SET state = $2, error = $3, attempts = attempts + (id = $1)::integer,
                              next_try_at = now() + make_interval(secs => $4)
        WHERE id = $1 OR ($2 = 'failed' AND state = 'pending' AND (target_id, message) = ($5, $6))
        """,
        *(row["id"], state, error, wait, target.id, row["message"]),
    )
    return GAP_SECONDS if state == "sent" else 0
