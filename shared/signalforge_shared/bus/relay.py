"""Carries a service's outbox to JetStream."""

import asyncio
import contextlib
from typing import NoReturn

import structlog
from faststream.nats import NatsBroker

from signalforge_shared import subjects
from signalforge_shared.database.connections import Connection, connect
from signalforge_shared.events import ServiceName

log = structlog.get_logger()

_BATCH = 200
_RETRY_SECONDS = 1
_LOOK_SECONDS = 20  # finds the rows that a replica had locked when it died


async def run(database_url: str, broker: NatsBroker, service: ServiceName) -> NoReturn:
    written = asyncio.Event()
    while True:
        try:
            async with connect(database_url) as connection:
                await connection.add_listener(f"outbox_{service}", lambda *_: written.set())
                connection.add_termination_listener(lambda _: written.set())
                while True:
                    written.clear()
                    if await _send(connection, broker, service) < _BATCH:
                        with contextlib.suppress(TimeoutError):
                            await asyncio.wait_for(written.wait(), _LOOK_SECONDS)
        except Exception as error:
            log.warning("could not relay events", error=repr(error))
            await asyncio.sleep(_RETRY_SECONDS)


async def _send(connection: Connection, broker: NatsBroker, service: ServiceName) -> int:
    """A crash between publishing and committing sends a row twice; its id lets NATS drop one."""
    async with connection.transaction():
        rows = await connection.fetch(
            """
            DELETE FROM outbox WHERE position IN (
                SELECT position FROM outbox WHERE service = $1
                ORDER BY position LIMIT $2 FOR UPDATE SKIP LOCKED
            )
            RETURNING position, message_id, subject, payload
            """,
            service,
            _BATCH,
        )
        for row in sorted(rows, key=lambda row: row["position"]):
            await broker.publish(
                row["payload"].encode(),
                row["subject"],
                stream=subjects.STREAM,
                headers={"Nats-Msg-Id": str(row["message_id"]), "content-type": "application/json"},
                timeout=5,
            )
    return len(rows)
