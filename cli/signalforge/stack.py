"""The stack as a command sees it: joined if it is running, and otherwise started for the while."""

import asyncio
import contextlib
import difflib
import signal
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Sequence
from dataclasses import dataclass
from typing import TypeVar

from signalforge import needs
from signalforge.home import Home
from signalforge.supervisor.link import Link
from signalforge_shared import disk
from signalforge_shared.config.settings import Settings
from signalforge_shared.database import schema
from signalforge_shared.database.connections import OUTAGES, Pool, open_pool
from signalforge_shared.errors import BadInputError, SignalForgeError
from signalforge_shared.events import ServiceName

T = TypeVar("T")

PIPELINE: tuple[ServiceName, ...] = ("collector", "curator", "editor", "validator")

_POLL_SECONDS, _SLOW_POLL_SECONDS, _LONG_WAIT_SECONDS = 0.05, 0.25, 10
_OUTAGE_SECONDS = 120


@dataclass(frozen=True)
class Stack:
    home: Home
    pool: Pool
    """Connections as the admin role."""
    admin_url: str
    link: Link | None
    """None where something else runs the services, as compose does."""

    async def until(self, look: Callable[[], Awaitable[T | None]]) -> T:
        """Repeat `look` until it returns something, riding out restarts of any process.

        Raises, with the cause, once something that we need has stopped for good.
        """
        clock = asyncio.get_running_loop().time
        began = answered_at = clock()
        while True:
            try:
                if (found := await look()) is not None:
                    return found
                answered_at = clock()
            except OUTAGES as error:
                if clock() - answered_at > _OUTAGE_SECONDS:
                    raise SignalForgeError(f"Postgres stopped answering: {error}.") from error
            if failure := self.failure():
                raise SignalForgeError(failure)
            is_long = clock() - began > _LONG_WAIT_SECONDS
            await asyncio.sleep(_SLOW_POLL_SECONDS if is_long else _POLL_SECONDS)

    async def require_lineage(self, name: str) -> None:
        names = [row["name"] for row in await self.pool.fetch("SELECT name FROM lineages")]
        if name not in names:
            near = ", ".join(difflib.get_close_matches(name, names, n=8, cutoff=0))
            raise BadInputError(f"There is no lineage named {name!r}. This home has: {near}.")

    def failure(self) -> str | None:
        """Why a server, or a service that we asked for, cannot run."""
        if shortage := disk.shortage(self.home.path):
            return shortage
        if not self.link:
            return None
        report, ours = self.link.report, {replica.name for replica in self.link.needs.replicas}
        failures = [each.failure for each in report.processes if each.name in ours]
        return next(filter(None, [report.error, *failures]), None)


@contextlib.asynccontextmanager
async def open_stack(
    home: Home,
    services: Sequence[ServiceName] = (),
    *,
    scheduled: bool = False,
    reader: needs.Address | None = None,
    owner: needs.Address | None = None,
) -> AsyncIterator[Stack]:
    """Postgres, with these services and the web services at these addresses, for the block's length."""
    if home.is_composed:
        async with open_pool(home.composed_database_url) as pool:
            await schema.require_current(pool)
            yield Stack(home, pool, home.composed_database_url, link=None)
        return
    link = Link(home, needs.of(home, services, scheduled=scheduled, reader=reader, owner=owner))
    async with link.held():
        assert link.report.database_url
        async with open_pool(link.report.database_url) as pool:
            yield Stack(home, pool, link.report.database_url, link)


def services_for(settings: Settings, collectors: int | None = None) -> tuple[ServiceName, ...]:
    """What the user's own lineage needs."""
    services = PIPELINE[:1] * (collectors or settings.collector.replicas) + PIPELINE[1:]
    return (*services, "notifier") if settings.notify else services


def run(work: Coroutine[object, object, T]) -> T:
    """Run a command's coroutine. Being terminated or hung up on unwinds it, as Ctrl-C does."""

    async def interruptible() -> T:
        task = asyncio.current_task()
        assert task
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) is signal.SIG_DFL:  # nohup's choice stands
                asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        return await work

    try:
        return asyncio.run(interruptible())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    except OUTAGES as error:
        if isinstance(error, OSError):
            raise
        raise SignalForgeError(f"Postgres went away ({error}): try again.") from error
