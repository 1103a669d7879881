"""The curator: studies items as they come, decides them, and closes editions into materials."""

import asyncio
import contextlib
import datetime
import time
from collections import defaultdict
from collections.abc import AsyncIterator

from signalforge_curator import sitting
from signalforge_curator.closing import freezing
from signalforge_curator.memory import Memory
from signalforge_curator.schedule import Schedule
from signalforge_curator.search.shelf import Embedders, Shelf
from signalforge_shared.bus.service import Service
from signalforge_shared.config.curator import NO_EMBEDDINGS
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Connection, transaction
from signalforge_shared.domain.editions import Edition
from signalforge_shared.events import CloseRequested, ItemCollected
from signalforge_shared.store import editions, lineages
from signalforge_shared.store.lineages import DEFAULT

_SCHEDULE_SECONDS = 10
_PAGE_CHECK_SECONDS = 60
_REST_SECONDS = 60  # before judges that could not finish a sealed edition are tried again
_LONG_REST_SECONDS = 1800  # before a model that left items undecided works ahead again


async def wire(service: Service) -> None:
    curator = Curator(service)
    service.on(ItemCollected, curator.study)
    service.on(CloseRequested, curator.close, undone=curator.unclosed)
    if service.scheduled:
        service.every(_SCHEDULE_SECONDS, curator.keep_schedule)
        service.every(_PAGE_CHECK_SECONDS, curator.work_ahead)


class Curator:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._pool = service.pool
        self._config_file = service.config.path
        self._schedule = Schedule(service.pool)
        self._embedders = Embedders()
        self._shelves: dict[bool, Shelf] = {}  # the user's, and the latest other lineage's
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._rests: defaultdict[tuple[int, str], float] = defaultdict(float)

    async def keep_schedule(self) -> None:
        await self._schedule.keep(
            self._service.config.current(), datetime.datetime.now(datetime.UTC)
        )

    async def study(self, event: ItemCollected) -> None:
        """Embed items now, which spreads the cost over the day."""
        settings = await self._service.settings(event.lineage)
        async with self._turns[event.lineage]:
            rows = await self._pool.fetch(
                """
                SELECT item_id, max(version) AS version FROM item_versions v
                WHERE item_id = ANY($1) AND NOT EXISTS (
                    SELECT FROM decisions d WHERE (d.item_id, d.version) = (v.item_id, v.version)
                )
                GROUP BY item_id
                """,
                event.item_ids,
            )
            if rows:
                shelf = await self._shelf(event.lineage, settings)
                await shelf.stock(self._pool, [(row["item_id"], row["version"]) for row in rows])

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
            memory = await Memory.load(
                connection, await self._shelf(DEFAULT, settings), edition, settings
            )
            await sitting.work_ahead(
                connection, memory, sitting.chain(settings, self._config_file)[0]
            )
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
        shelf = await self._shelf(edition.lineage, settings)
        memory = await Memory.load(connection, shelf, edition, settings)
        if await sitting.finish(connection, memory, sitting.chain(settings, self._config_file)):
            words_only = not shelf.embedder and settings.curator.embedding_model != NO_EMBEDDINGS
            await freezing.freeze(connection, memory, lacks_embeddings=words_only)
        else:
            self._rests[edition.id, edition.state] = time.monotonic() + _REST_SECONDS

    def _is_resting(self, edition: Edition) -> bool:
        return time.monotonic() < self._rests.get((edition.id, edition.state), 0)

    async def _shelf(self, lineage: str, settings: Settings) -> Shelf:
        embedder = await self._embedders.get(settings.curator.embedding_model)
        shelf = self._shelves.get(lineage == DEFAULT)
        wanted = (lineage, embedder, settings.curator.embedding_is_multilingual)
        if not shelf or (shelf.lineage, shelf.embedder, shelf.multilingual) != wanted:
            shelf = self._shelves[lineage == DEFAULT] = Shelf(lineage, embedder, settings.curator)
        return shelf

    @contextlib.asynccontextmanager
    async def _sole_writer(self, lineage: str) -> AsyncIterator[Connection | None]:
        """None if another curator is at work. Returning the connection releases the lock."""
        async with self._turns[lineage], self._pool.acquire() as connection:
            yield connection if await lineages.try_writing(connection, lineage) else None


async def _page_is_due(connection: Connection, edition: Edition, settings: Settings) -> bool:
    due = await connection.fetchval(
        """
        SELECT count(*) >= $2 OR min(seen_at) < now() - $3::interval
        FROM waiting_items($1) JOIN item_versions USING (item_id, version)
        """,
        edition.id,
        settings.curator.page_size,
        datetime.timedelta(minutes=settings.curator.page_wait_minutes),
    )
    return bool(due)
