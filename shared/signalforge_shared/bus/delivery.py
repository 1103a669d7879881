"""What becomes of a delivered message: it is handled, tried again later, or parked."""

import asyncio
import contextlib
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import nats.errors
import structlog
from nats.aio.msg import Msg
from pydantic import ValidationError

from signalforge_shared import subjects
from signalforge_shared.database.connections import OUTAGES, SURE_OUTAGES, Pool
from signalforge_shared.events import Event, ServiceName
from signalforge_shared.store import lineages, parking

log = structlog.get_logger()

E = TypeVar("E", bound=Event)

MAX_TRIES = 5
FIRST_RETRY_SECONDS = 0.5  # doubled at each try


@dataclass(frozen=True)
class Delivery(Generic[E]):
    pool: Pool
    service: ServiceName
    event_type: type[E]
    handler: Callable[[E], Awaitable[object]]

    async def receive(self, message: Msg) -> None:
        try:
            async with _leased(message):
                done = await self._settle(message)
        except OUTAGES as error:  # not the event's fault, and nowhere to park it
            log.warning("Postgres is away", error=repr(error))
            done = False
        if done:
            await message.ack()
        else:
            tries = min(message.metadata.num_delivered, MAX_TRIES)
            await message.nak(delay=FIRST_RETRY_SECONDS * 2 ** (tries - 1))

    async def _settle(self, message: Msg) -> bool:
        try:
            event = self.event_type.model_validate_json(message.data)
        except ValidationError as error:
            problem = error.errors()[0]
            field = ".".join(map(str, problem["loc"])) or "payload"
            await self._park(message, None, f"Malformed event: {field}: {problem['msg']}")
            return True
        with structlog.contextvars.bound_contextvars(
            lineage=event.lineage, run_id=uuid.uuid4().hex[:12], handling=event.name
        ):
            return await self._handle(message, event)

    async def _handle(self, message: Msg, event: E) -> bool:
        if not await lineages.exists(self.pool, event.lineage):
            return True  # removed while its events were queued
        try:
            await self.handler(event)
        except SURE_OUTAGES:  # these are waited out, however long they last
            raise
        except Exception as error:
            tries = message.metadata.num_delivered
            log.exception("handler failed", tries=tries)
            if tries < MAX_TRIES:
                return False
            await self._park(message, event.lineage, f"{type(error).__name__}: {error}")
        else:
            await parking.clear(self.pool, self.service, event)
        return True

    async def _park(self, message: Msg, lineage: str | None, error: str) -> None:
        log.error("parked an event", subject=message.subject, error=error)
        await parking.park(
            self.pool,
            self.service,
            lineage=lineage,
            subject=message.subject,
            payload=message.data.decode(errors="replace"),
            error=error,
        )


@contextlib.asynccontextmanager
async def _leased(message: Msg) -> AsyncIterator[None]:
    """Keep NATS from handing the message out again while its handler is alive."""

    async def renew() -> None:
        while True:
            await asyncio.sleep(subjects.ACK_WAIT_SECONDS / 3)
            with contextlib.suppress(nats.errors.Error):
                await message.in_progress()

    renewal = asyncio.create_task(renew())
    try:
        yield
    finally:
        renewal.cancel()
