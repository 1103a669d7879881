"""A running service: its database, its settings and the handlers that it has wired up."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from typing import NoReturn, TypeVar
from urllib.parse import unquote, urlsplit

import structlog
from faststream import AckPolicy, StreamMessage
from faststream.nats import JStream, NatsBroker, PullSub
from faststream.security import SASLPlaintext
from nats.aio.msg import Msg

from signalforge_shared import subjects
from signalforge_shared.bus import relay, resting, upkeep
from signalforge_shared.bus.delivery import Delivery
from signalforge_shared.config.live import LiveSettings
from signalforge_shared.config.settings import Settings
from signalforge_shared.database import schema
from signalforge_shared.database.connections import OUTAGES, Pool, open_pool
from signalforge_shared.environment import Environment
from signalforge_shared.events import Event, ServiceName
from signalforge_shared.store import lineages

log = structlog.get_logger()

E = TypeVar("E", bound=Event)
Job = Callable[[], Awaitable[object]]


class Service:
    def __init__(self, name: ServiceName, pool: Pool, environment: Environment) -> None:
        self.name = name
        self.pool = pool
        self.environment = environment
        self.scheduled = environment.scheduled
        self.config = LiveSettings(environment.config)
        self.broker = _broker(name, environment.nats_url.get_secret_value())
        self.resources = contextlib.AsyncExitStack()  # closed after the last handler has ended
        self._database_url = environment.database_url.get_secret_value()
        self._undone: dict[type[Event], upkeep.Undone] = {}
        self._rest = resting.Rest(pool)
        self._jobs: list[tuple[float, Job]] = [(resting.LOOK_SECONDS, self._rest.take_if_due)]

    async def settings(self, lineage: str) -> Settings:
        """The user's settings as they are now, under the lineage's own."""
        return await lineages.settings(self.pool, lineage, self.config.current())

    def on(
        self,
        event_type: type[E],
        handler: Callable[[E], Awaitable[object]],
        *,
        undone: Callable[[], Awaitable[Iterable[E]]] | None = None,
        concurrency: int = 1,
    ) -> None:
        """Handle up to `concurrency` of these events at a time in each lane.

        The handler must be safe to repeat. `undone` finds, in Postgres, the events that should be
        on their way; it is asked whenever the queue is empty, so a lost event costs only time.
        """
        delivery = Delivery(self.pool, self.name, event_type, handler)

        async def receive(message: Msg) -> None:
            with self._rest.working():
                await delivery.receive(message)

        if undone:
            self._undone[event_type] = undone
        for lane in subjects.LANES:
            # One puller for each slot: a batch would make every event wait for the slowest.
            for _ in range(concurrency):
                self._subscribe(subjects.Consumer(self.name, event_type, lane), receive)

    def every(self, seconds: float, job: Job) -> None:
        """Run a job at the start, and again this long after each run. A failure is logged."""
        self._jobs.append((seconds, job))

    @contextlib.asynccontextmanager
    async def consuming(self) -> AsyncIterator[None]:
        client = await self.broker.connect()
        keep = upkeep.Upkeep(self.pool, client.jetstream(), self.name, self._undone)
        tasks = []
        try:
            await self.broker.start()
            tasks.append(asyncio.create_task(relay.run(self._database_url, self.broker, self.name)))
            self.every(upkeep.INTERVAL_SECONDS, keep)
            for seconds, job in self._jobs:
                tasks.append(asyncio.create_task(_repeat(seconds, job)))
            log.info("started")
            yield
        finally:
            await _stop(tasks)
            await self.broker.stop()
            with contextlib.suppress(*OUTAGES):
                await keep.sign_off()

    def _subscribe(
        self, consumer: subjects.Consumer, receive: Callable[[Msg], Awaitable[None]]
    ) -> None:
        async def undecoded(message: StreamMessage[Msg]) -> Msg:
            return message.raw_message  # so that Delivery sees, and parks, a malformed one

        self.broker.subscriber(
            consumer.subject,
            stream=JStream(subjects.STREAM, declare=False),
            durable=consumer.name,
            pull_sub=PullSub(batch_size=1, timeout=upkeep.INTERVAL_SECONDS),
            inbox_prefix=f"{subjects.inbox_of(self.name)}.".encode(),
            ack_policy=AckPolicy.MANUAL,
            decoder=undecoded,
            no_reply=True,
        )(receive)


Wiring = Callable[[Service], Awaitable[None]]


@contextlib.asynccontextmanager
async def running(
    name: ServiceName, wire: Wiring, environment: Environment
) -> AsyncIterator[Service]:
    """Run a service for the length of the block."""
    async with open_pool(environment.database_url.get_secret_value()) as pool:
        await schema.require_current(pool)
        service = Service(name, pool, environment)
        async with service.resources:
            await wire(service)
            async with service.consuming():
                yield service


async def _stop(tasks: list[asyncio.Task[NoReturn]]) -> None:
    """Cancel until they end: a cancellation is lost if it comes just as `wait_for` has its result."""
    while running := [task for task in tasks if task.cancel()]:
        await asyncio.wait(running, timeout=0.5)


async def _repeat(seconds: float, job: Job) -> NoReturn:
    while True:
        try:
            await job()
        except Exception:
            log.exception("periodic job failed")
        await asyncio.sleep(seconds)


def _broker(service: ServiceName, url: str) -> NatsBroker:
    async def report(error: Exception) -> None:
        # A refused subject shows only here; the caller just sees a timeout.
        log.warning("NATS reported an error", error=repr(error))

    parts = urlsplit(url)
    return NatsBroker(
        f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}",
        security=SASLPlaintext(unquote(parts.username or ""), unquote(parts.password or "")),
        name=service,
        inbox_prefix=subjects.inbox_of(service),
        error_cb=report,
        reconnect_time_wait=1,
        max_reconnect_attempts=-1,
        graceful_timeout=3,  # a handler that is cut short is repeated
        apply_types=False,
        logger=None,
    )
