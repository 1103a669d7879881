"""The curator: studies items as they come, decides them, and closes editions into materials."""

import asyncio
import contextlib
import datetime
import time
from collections import defaultdict
from collections.abc import AsyncIterator

from signalforge_curator import alerting, look_back, obeying, storage
from signalforge_curator.closing import freezing
from signalforge_curator.judges import chain
from signalforge_curator.look_back import LookBack
from signalforge_curator.profile_cache import ProfileCache
from signalforge_curator.schedule import Schedule
from signalforge_curator.understanding import resident
from signalforge_curator.understanding.loading import Loader
from signalforge_shared.bus.service import Service
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Connection, transaction
from signalforge_shared.domain.editions import Edition
from signalforge_shared.events import CloseRequested, ItemCollected
from signalforge_shared.store import commands, editions, lineages
from signalforge_shared.store.lineages import DEFAULT

_SCHEDULE_SECONDS = 10
_ALERT_SECONDS = 20
_PAGE_CHECK_SECONDS = 60
_REREAD_SECONDS = 600
_REREAD_AT_ONCE = 100
_UNLOAD_SECONDS = 20  # a model goes once it has had no work for between one and two of these
_REST_SECONDS = 60  # before judges that could not finish a sealed edition are tried again
_LONG_REST_SECONDS = 1800  # before a model that left items undecided works ahead again


async def wire(service: Service) -> None:
    curator = Curator(service)
    service.on(ItemCollected, curator.study)
    service.on(CloseRequested, curator.close, undone=curator.unclosed)
    if service.scheduled:
        service.every(commands.LOOK_SECONDS, curator.obey)
        service.every(_ALERT_SECONDS, curator.raise_alerts)
        service.every(_SCHEDULE_SECONDS, curator.keep_schedule)
        service.every(_PAGE_CHECK_SECONDS, curator.work_ahead)
        service.every(_REREAD_SECONDS, curator.reread)
        service.every(
            _UNLOAD_SECONDS, lambda: asyncio.to_thread(resident.release_idle, _UNLOAD_SECONDS)
        )


class Curator:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._pool = service.pool
        self._config_file = service.config.path
        self._schedule = Schedule(service.pool)
        self._loader = Loader()
        self._lookout = alerting.Lookout()
        self._caches: dict[str, ProfileCache] = {}
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._rests: defaultdict[tuple[int, str], float] = defaultdict(float)

    async def keep_schedule(self) -> None:
        await self._schedule.keep(
            self._service.config.current(), datetime.datetime.now(datetime.UTC)
        )

    async def obey(self) -> None:
        await commands.apply_waiting(self._pool, "curator", obeying.apply)

    async def raise_alerts(self) -> None:
        settings = await self._service.settings(DEFAULT)
        async with self._turns[DEFAULT], self._pool.acquire() as connection:
            await self._lookout.look(connection, self._cache(DEFAULT), settings)

    async def study(self, event: ItemCollected) -> None:
        """Run the models on items now, which spreads their cost over the day."""
        settings = await self._service.settings(event.lineage)
        if versions := await storage.inbox.undecided(self._pool, event.item_ids):
            await self._cache(event.lineage).study(self._pool, settings.curator, versions)

    async def reread(self) -> None:
        """Run the models on earlier items that lack their results, as after a change of model.

        It lets go of the lineage between small batches, so a close never waits long.
        """
        settings, cache = await self._service.settings(DEFAULT), self._cache(DEFAULT)
        async with self._turns[DEFAULT]:
            now = await lineages.now(self._pool, DEFAULT)
            decided = await look_back.decided(self._pool, DEFAULT, settings, now)
            if decided:
                await cache.add(self._pool, settings.curator, list(decided))
        lacking = cache.incomplete()
        for start in range(0, len(lacking), _REREAD_AT_ONCE):
            async with self._turns[DEFAULT]:
                await cache.complete(self._pool, lacking[start : start + _REREAD_AT_ONCE])

    async def work_ahead(self) -> None:
        """A model takes a page once it is full or has waited. The local judge waits for the close."""
        settings = await self._service.settings(DEFAULT)
        if not settings.chain("curator"):
            return
        async with self._sole_writer(DEFAULT) as connection:
            unfinished = await editions.unfinished(self._pool, DEFAULT)
            if not connection or not unfinished or unfinished[0].close_requested_at:
                return
            edition = unfinished[0]
            if self._is_resting(edition) or not await _page_is_due(connection, edition, settings):
                return
            in_view = await LookBack.load(connection, self._cache(DEFAULT), edition, settings)
            await chain.work_ahead(connection, in_view, chain.of(settings, self._config_file)[0])
            if await _page_is_due(connection, edition, settings):
                self._rests[edition.id, edition.state] = time.monotonic() + _LONG_REST_SECONDS

    async def close(self, event: CloseRequested) -> None:
        settings = await self._service.settings(event.lineage)
        edition = await editions.load(self._pool, event.edition_id)
        if not edition or edition.lineage != event.lineage or not edition.close_requested_at:
            return
        if edition.state == "open":
            async with transaction(self._pool) as sealing:
                await editions.seal(sealing, edition, settings.zone)
        async with self._sole_writer(event.lineage) as connection:
            # A brief covers what changed since the last one, so editions end in order.
            oldest = next(iter(await editions.unfinished(self._pool, event.lineage)), None)
            if connection and oldest and oldest.state == "sealed" and not self._is_resting(oldest):
                await self._finish(connection, oldest, settings)

    async def unclosed(self) -> list[CloseRequested]:
        return [
            CloseRequested(lineage=edition.lineage, edition_id=edition.id)
            for edition in await editions.unfinished(self._pool)
            if edition.close_requested_at
            and edition.state != "frozen"
            and not self._is_resting(edition)
        ]

    async def _finish(self, connection: Connection, edition: Edition, settings: Settings) -> None:
        cache = self._cache(edition.lineage)
        in_view = await LookBack.load(connection, cache, edition, settings)
        if await chain.finish(connection, in_view, chain.of(settings, self._config_file)):
            await freezing.freeze(connection, in_view, cache)
        else:
            self._rests[edition.id, edition.state] = time.monotonic() + _REST_SECONDS

    def _is_resting(self, edition: Edition) -> bool:
        return time.monotonic() < self._rests.get((edition.id, edition.state), 0)

    def _cache(self, lineage: str) -> ProfileCache:
        """The user's is kept, and of the other lineages only the latest's."""
        if lineage not in self._caches:
            kept = {
                name: cache for name, cache in self._caches.items() if DEFAULT in (name, lineage)
            }
            self._caches = kept | {lineage: ProfileCache(lineage, self._loader)}
        return self._caches[lineage]

    @contextlib.asynccontextmanager
    async def _sole_writer(self, lineage: str) -> AsyncIterator[Connection | None]:
        """None if another curator is at work. Returning the connection releases the lock."""
        async with self._turns[lineage], self._pool.acquire() as connection:
            yield connection if await lineages.try_writing(connection, lineage) else None


async def _page_is_due(connection: Connection, edition: Edition, settings: Settings) -> bool:
    wait = datetime.timedelta(minutes=settings.curator.page_wait_minutes)
    return await storage.inbox.page_is_due(connection, edition.id, settings.curator.page_size, wait)
