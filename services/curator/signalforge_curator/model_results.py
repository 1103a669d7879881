"""What the models make of items: loaded if it is stored, and otherwise made once and stored."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from signalforge_curator.storage import vectors
from signalforge_curator.understanding import appraisal, passages
from signalforge_curator.understanding.appraisers import TunedAppraiser
from signalforge_curator.understanding.embedders import Embedder
from signalforge_curator.understanding.encoder import Vector
from signalforge_curator.understanding.models import Models
from signalforge_curator.understanding.profiles import Profile
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.items import Item
from signalforge_shared.store import items
from signalforge_shared.store.items import Version

ByVersion = dict[Version, Vector]


@dataclass(frozen=True)
class _Reading:
    """How one model reads items, and where its results are kept."""

    model: str
    width: int
    passage: Callable[[Item], str]
    run: Callable[[Sequence[str]], list[Vector]]
    load: Callable[[Database, str, Sequence[Version]], Awaitable[dict[Version, Vector]]]
    store: Callable[[Database, str, str, Mapping[Version, Vector]], Awaitable[None]]

    @classmethod
    def by_appraiser(cls, appraiser: TunedAppraiser) -> Self:
        return cls(
            appraiser.name,
            len(appraisal.COLUMNS),
            passages.to_appraise,
            appraiser.logits,
            vectors.appraisals,
            vectors.add_appraisals,
        )

    @classmethod
    def by_embedder(cls, embedder: Embedder) -> Self:
        return cls(
            embedder.name,
            len(embedder.fingerprint),
            passages.to_embed,
            embedder.embed,
            vectors.embeddings,
            vectors.add_embeddings,
        )


@dataclass(frozen=True)
class ModelResults:
    lineage: str
    _running: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def of(
        self,
        database: Database,
        models: Models,
        profiles: Mapping[Version, Profile],
        *,
        run_models: bool,
    ) -> tuple[ByVersion, ByVersion]:
        """The embeddings, and the tuned appraiser's logits."""
        english = [each for each, profile in profiles.items() if profile.english]
        appraising = _Reading.by_appraiser(models.appraisers.tuned)
        get = self._made if run_models else _stored
        appraisals = await get(database, appraising, english)
        embedder_of = {each: models.embedder_for(profile) for each, profile in profiles.items()}
        embeddings: ByVersion = {}
        for embedder in filter(None, set(embedder_of.values())):
            own = [each for each in profiles if embedder_of[each] is embedder]
            embeddings |= await get(database, _Reading.by_embedder(embedder), own)
        return embeddings, appraisals

    async def _made(
        self, database: Database, reading: _Reading, versions: Sequence[Version]
    ) -> ByVersion:
        # A close may ask for the very items that are being studied. It waits, and finds them stored.
        async with self._running:
            stored = await _stored(database, reading, versions)
            if lacking := [each for each in versions if each not in stored]:
                new = await items.load(database, self.lineage, lacking)
                made = await asyncio.to_thread(lambda: reading.run([*map(reading.passage, new)]))
                added = {(i.id, i.version): each for i, each in zip(new, made, strict=True)}
                await reading.store(database, self.lineage, reading.model, added)
                stored |= added
        return stored


async def _stored(database: Database, reading: _Reading, versions: Sequence[Version]) -> ByVersion:
    stored = await reading.load(database, reading.model, versions)
    # A folder may hold another model than it did, whose vectors cannot be compared with these.
    return {key: each for key, each in stored.items() if len(each) == reading.width}
