"""The collector: keeps the polling schedule, and visits the sources that it is sent."""

import asyncio
import contextlib
import datetime
import os

import structlog

from signalforge_collector import research, watchlist
from signalforge_collector.obeying import Obeying
from signalforge_collector.visits import Visitor
from signalforge_collector.web.client import Web
from signalforge_shared.bus.service import Service
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import OUTAGES, transaction
from signalforge_shared.events import CollectRequested, SearchRequested
from signalforge_shared.store import commands

log = structlog.get_logger()

_TICK_SECONDS = 5


async def wire(service: Service, web: Web | None = None) -> None:
    web = web or Web(service.config.current().collector)
    collector = Collector(service, web)
    service.resources.push_async_callback(collector.close)
    await watchlist.wake_disabled(service.pool)
    service.on(
        CollectRequested, collector.collect, undone=lambda: watchlist.unvisited(service.pool)
    )
    service.on(SearchRequested, collector.search, undone=lambda: research.unanswered(service.pool))
    service.every(_TICK_SECONDS, collector.tick)
    if service.scheduled:
        apply = Obeying(service.config, web).apply
        service.every(
            commands.LOOK_SECONDS, lambda: commands.apply_waiting(service.pool, "collector", apply)
        )


class Collector:
    def __init__(self, service: Service, web: Web) -> None:
        self._service = service
        self._web = web
        self._followed: Settings | None = None
        self._visits: dict[str, asyncio.Task[None] | None] = {}
        self._slots = asyncio.Semaphore(web.limits.concurrency)

    async def tick(self) -> None:
        if self._visits:
            await watchlist.extend_leases(self._service.pool, self._visits, watchlist.LEASE)
        async with transaction(self._service.pool) as connection:
            # Settings read before the lock could be older than those that its holder has followed.
            await watchlist.lock(connection)
            settings = self._service.config.current()
            if settings is not self._followed:
                await watchlist.follow(connection, settings)
            if self._service.scheduled:
                await watchlist.request(connection, due_only=True)
        self._followed, self._web.limits = settings, settings.collector

    async def collect(self, event: CollectRequested) -> None:
        """Return once each visit has begun, so that a slow source holds up no other.

        From then on the lease, and not the event, is what brings a source back if we die.
        """
        claims = await watchlist.claim(
            self._service.pool, set(event.source_ids) - set(self._visits)
        )
        self._visits |= dict.fromkeys(claim.id for claim in claims)
        for claim in claims:
            await self._slots.acquire()
            self._visits[claim.id] = asyncio.create_task(self._visit(claim))

    async def search(self, event: SearchRequested) -> None:
        settings = await self._service.settings(event.lineage)
        await research.answer(self._service.pool, self._web, settings.research, os.environ, event)

    async def close(self) -> None:
        unfinished, tasks = list(self._visits), [task for task in self._visits.values() if task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        with contextlib.suppress(*OUTAGES):
            await watchlist.extend_leases(self._service.pool, unfinished, datetime.timedelta())
        await self._web.close()

    async def _visit(self, claim: watchlist.Claim) -> None:
        settings = self._service.config.current()
        try:
            # One that has left the watchlist is put to rest by the next tick.
            if source := settings.watchlist.get(claim.id):
                await Visitor(self._service.pool, self._web, os.environ, settings).visit(
                    source, claim
                )
        except Exception:
            log.exception("a visit broke off, and will be repeated")
        finally:
            del self._visits[claim.id]
            self._slots.release()
