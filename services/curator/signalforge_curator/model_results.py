"""What the models make of items: loaded if it is stored, and otherwise made once and stored."""

import asyncio
import contextlib
from collections import defaultdict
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
        appraising = _Reading.by_appraiser(models.appraisers.tuned)
        wanted = defaultdict(list)
        for version, profile in profiles.items():
            if profile.english:
                wanted[appraising].append(version)
            if embedder := models.embedder_for(profile):
                wanted[_Reading.by_embedder(embedder)].append(version)
        # A close may ask for the very items that are being studied. It waits, and finds them stored.
        async with self._running if run_models else contextlib.nullcontext():
            found = {each: await _stored(database, each, own) for each, own in wanted.items()}
            if run_models:
                lacking = {r: [v for v in own if v not in found[r]] for r, own in wanted.items()}
                for reading, made in (await self._make(database, lacking)).items():
                    found[reading] |= made
        appraisals = found.pop(appraising, {})
        return {key: each for own in found.values() for key, each in own.items()}, appraisals

    async def _make(
        self, database: Database, lacking: Mapping[_Reading, Sequence[Version]]
    ) -> dict[_Reading, ByVersion]:
        """The models run side by side, so that each fills the other's pauses."""
        lacking = {reading: own for reading, own in lacking.items() if own}
        loaded = await items.load(database, self.lineage, set().union(*lacking.values()))
        item_of = {(each.id, each.version): each for each in loaded}

        def run(reading: _Reading) -> ByVersion:
            own = [each for each in lacking[reading] if each in item_of]
            made = reading.run([reading.passage(item_of[each]) for each in own])
            return dict(zip(own, made, strict=True))

        results = await asyncio.gather(*(asyncio.to_thread(run, each) for each in lacking))
        for reading, made in zip(lacking, results, strict=True):
            await reading.store(database, self.lineage, reading.model, made)
        return dict(zip(lacking, results, strict=True))


async def _stored(database: Database, reading: _Reading, versions: Sequence[Version]) -> ByVersion:
    stored = await reading.load(database, reading.model, versions)
    # A folder may hold another model than it did, whose vectors cannot be compared with these.
    return {key: each for key, each in stored.items() if len(each) == reading.width}
