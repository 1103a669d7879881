"""Checks a service's consumers, records that it is alive, and announces its undone work again."""

import os
import socket
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass

from nats.js import JetStreamContext

from signalforge_shared import subjects
from signalforge_shared.database.connections import Pool
from signalforge_shared.events import Event, ServiceName
from signalforge_shared.store import outbox, parking

INTERVAL_SECONDS = 8  # a service counts as down after 20 seconds without a heartbeat

Undone = Callable[[], Awaitable[Iterable[Event]]]


@dataclass(frozen=True)
class Upkeep:
    pool: Pool
    jetstream: JetStreamContext
    service: ServiceName
    undone: Mapping[type[Event], Undone]

    async def __call__(self) -> None:
        # A service whose consumer is gone stays connected and hears nothing. Asking finds that out.
        waiting = {}
        for consumer in subjects.consumers_of(self.service):
            info = await self.jetstream.consumer_info(subjects.STREAM, consumer.name)
            waiting[consumer.event, consumer.lane] = (info.num_pending or 0) + (
                info.num_ack_pending or 0
            )
        await self._beat(sum(waiting.values()))

        for event_type, find in self.undone.items():
            # Behind a queue, undone work is only waiting its turn.
            idle = [lane for lane in subjects.LANES if not waiting[event_type, lane]]
            for event in await find() if idle else ():
                if subjects.lane_of(event.lineage) in idle:
                    await self._announce(event)

    async def sign_off(self) -> None:
        await self.pool.execute(
            "DELETE FROM heartbeats WHERE service = $1 AND instance = $2", self.service, _instance()
        )

    async def _announce(self, event: Event) -> None:
        if not await parking.is_resting(self.pool, self.service, event):
            await outbox.emit(self.pool, event, by=self.service)

    async def _beat(self, waiting: int) -> None:
        await self.pool.execute(
            """
            WITH forgotten AS (
                DELETE FROM heartbeats
                WHERE service = $1 AND instance <> $2 AND seen_at < now() - interval '1 minute'
            )
            INSERT INTO heartbeats (service, instance, waiting) VALUES ($1, $2, $3)
            ON CONFLICT (service, instance) DO UPDATE SET waiting = $3, seen_at = now()
            """,
            self.service,
            _instance(),
            waiting,
        )


def _instance() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"
