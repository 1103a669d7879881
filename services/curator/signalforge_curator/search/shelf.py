"""Items' profiles, made once and kept for as long as they are in the look-back."""

import asyncio
import time
from collections.abc import Sequence

import numpy as np
import structlog

from signalforge_curator.search import profiles
from signalforge_curator.search.embedder import Embedder, ModelUnavailableError, Vector
from signalforge_curator.search.profiles import Profile
from signalforge_shared.config.curator import NO_EMBEDDINGS, CuratorSettings
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.items import Item
from signalforge_shared.store import items
from signalforge_shared.store.items import Version

log = structlog.get_logger()

_AT_ONCE = 500
_RETRY_SECONDS = 600
_VECTOR_HEADER = 4  # bytes before the numbers, in pgvector's binary form


class Embedders:
    """The models that are loaded. One that cannot be had is tried again after a while."""

    def __init__(self) -> None:
        self._loaded: dict[str, Embedder] = {}
        self._failed_at: dict[str, float] = {}
        self._loading = asyncio.Lock()

    async def get(self, name: str) -> Embedder | None:
        if name == NO_EMBEDDINGS or name in self._loaded:
            return self._loaded.get(name)
        async with self._loading:
            rested = time.monotonic() - self._failed_at.get(name, -np.inf) > _RETRY_SECONDS
            if name not in self._loaded and rested:
                try:
                    self._loaded[name] = await asyncio.to_thread(Embedder, name)
                except ModelUnavailableError as error:
                    log.warning("working from words alone", model=name, error=str(error))
                    self._failed_at[name] = time.monotonic()
        return self._loaded.get(name)


class Shelf:
    """One lineage's profiles, under one embedding model."""

    def __init__(self, lineage: str, embedder: Embedder | None, settings: CuratorSettings) -> None:
        self.lineage = lineage
        self.embedder = embedder
        self.multilingual = settings.embedding_is_multilingual
        self._profiles: dict[Version, Profile] = {}

    async def stock(self, database: Database, versions: Sequence[Version]) -> None:
        missing = [version for version in versions if version not in self._profiles]
        for start in range(0, len(missing), _AT_ONCE):
            some = await items.load(database, self.lineage, missing[start : start + _AT_ONCE])
            embeddings = await self._embeddings(database, some)
            self._profiles |= await asyncio.to_thread(_profiles_of, some, embeddings)

    async def take(self, database: Database, versions: Sequence[Version]) -> list[Profile]:
        """The profiles of these versions. All others are forgotten."""
        await self.stock(database, versions)
        self._profiles = {each: self._profiles[each] for each in versions if each in self._profiles}
        return list(self._profiles.values())

    async def _embeddings(self, database: Database, some: Sequence[Item]) -> dict[Version, Vector]:
        if not self.embedder:
            return {}
        readable = [item for item in some if self.multilingual or profiles.is_latin(item)]
        rows = await database.fetch(
            """
            SELECT item_id, version, vector_send(embedding) AS packed
            FROM unnest($1::text[], $2::integer[]) AS wanted (item_id, version)
            JOIN embeddings USING (item_id, version) WHERE model = $3
            """,
            [item.id for item in readable],
            [item.version for item in readable],
            self.embedder.name,
        )
        stored = {(row["item_id"], row["version"]): _unpacked(row["packed"]) for row in rows}
        new = {(i.id, i.version): i for i in readable if (i.id, i.version) not in stored}
        if not new:
            return stored
        passages = await asyncio.to_thread(list, map(profiles.passage, new.values()))
        made = dict(zip(new, await asyncio.to_thread(self.embedder.embed, passages), strict=True))
        await database.executemany(
            "INSERT INTO embeddings VALUES ($1, $2, $3, $4, $5::real[]::vector) ON CONFLICT DO NOTHING",
            [
                (*key, self.embedder.name, self.lineage, vector.tolist())
                for key, vector in made.items()
            ],
        )
        return stored | made


def _unpacked(packed: bytes) -> Vector:
    return np.frombuffer(packed, ">f4", offset=_VECTOR_HEADER).astype(np.float32)


def _profiles_of(some: Sequence[Item], embeddings: dict[Version, Vector]) -> dict[Version, Profile]:
    return {(i.id, i.version): profiles.of(i, embeddings.get((i.id, i.version))) for i in some}
