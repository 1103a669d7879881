"""One lineage's profiles, made once and kept for as long as their items are in the look-back."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from signalforge_curator.learned.weights import EmbedderName
from signalforge_curator.storage import vectors
from signalforge_curator.understanding import appraisal, models, passages, profiles
from signalforge_curator.understanding.appraisers import TunedAppraiser
from signalforge_curator.understanding.embedders import Embedder
from signalforge_curator.understanding.encoder import Vector
from signalforge_curator.understanding.loading import Loader
from signalforge_curator.understanding.models import Models
from signalforge_curator.understanding.profiles import Profile
from signalforge_shared.config.curator import CuratorSettings
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.items import Item
from signalforge_shared.store import items
from signalforge_shared.store.items import Version

_AT_ONCE = 500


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


class ProfileCache:
    """A profile is first made from an item's words and from what models have stored of it.

    Running the models is the slow part. It is done at once for items that await a decision, and bit
    by bit for earlier ones, which lack it only after an upgrade or a change of model.
    """

    def __init__(self, lineage: str, loader: Loader) -> None:
        self.lineage = lineage
        self.missing_models: dict[str, str] = {}
        """The cause for each embedding model that is wanted and cannot be had."""
        self._loader = loader
        self._models: Models | None = None
        self._profiles: dict[Version, Profile] = {}
        self._looked_up: set[Version] = set()
        self._complete: set[Version] = set()

    async def add(
        self, database: Database, settings: CuratorSettings, versions: Sequence[Version]
    ) -> None:
        """Profile these from what is stored, with no model run."""
        for some in _batches([each for each in versions if each not in self._profiles]):
            loaded = await items.load(database, self.lineage, some)
            made = await asyncio.to_thread(list, map(profiles.of, loaded))
            self._profiles |= {(each.item_id, each.version): each for each in made}
        await self._follow(settings)
        for some in _batches([each for each in self._profiles if each not in self._looked_up]):
            await self._fill(database, some, run_models=False)

    async def complete(self, database: Database, versions: Sequence[Version]) -> None:
        """Run the models on those of these added items that still need it."""
        wanted = [v for v in versions if v in self._profiles and v not in self._complete]
        for some in _batches(wanted):
            await self._fill(database, some, run_models=True)

    async def profiles_of(
        self, database: Database, settings: CuratorSettings, versions: Sequence[Version]
    ) -> list[Profile]:
        """Complete profiles of items that may have left the look-back long ago."""
        await self.add(database, settings, versions)
        await self.complete(database, versions)
        return [self._profiles[each] for each in versions]

    async def meanings(self, texts: Sequence[str]) -> list[Vector | None]:
        """Embeddings that can be compared with those of items."""
        assert self._models
        return await asyncio.to_thread(list, map(self._models.meaning_of, texts))

    def embeds_as(self, name: EmbedderName) -> bool:
        embedder = self._models.embedder if self._models else None
        return bool(embedder and name.is_that_of(embedder.fingerprint))

    def incomplete(self) -> list[Version]:
        """The newest first, since later news is the likeliest to continue them."""
        lacking = [each for each in self._profiles if each not in self._complete]
        return sorted(lacking, key=lambda each: -self._profiles[each].day)

    def keep_only(self, versions: Sequence[Version]) -> list[Profile]:
        self._profiles = {each: self._profiles[each] for each in versions if each in self._profiles}
        self._looked_up &= self._profiles.keys()
        self._complete &= self._profiles.keys()
        return list(self._profiles.values())

    async def _follow(self, settings: CuratorSettings) -> None:
        """Under other embedders than before, every profile is looked up again."""
        multilingual = models.needs_multilingual([each.english for each in self._profiles.values()])
        loaded, self.missing_models = await asyncio.to_thread(
            self._loader.load, settings, multilingual=multilingual
        )
        if loaded != self._models:
            self._models = loaded
            self._looked_up.clear()
            self._complete.clear()

    async def _fill(self, database: Database, some: Sequence[Version], *, run_models: bool) -> None:
        assert self._models
        english = [each for each in some if self._profiles[each].english]
        appraising = _Reading.by_appraiser(self._models.appraisers.tuned)
        appraisals = await self._results(database, appraising, english, run_models)
        embedder_of = {each: self._models.embedder_for(self._profiles[each]) for each in some}
        embeddings: dict[Version, Vector] = {}
        for embedder in filter(None, set(embedder_of.values())):
            own = [each for each in some if embedder_of[each] is embedder]
            embedding = _Reading.by_embedder(embedder)
            embeddings |= await self._results(database, embedding, own, run_models)
        for each in some:
            profile = self._profiles[each]
            self._profiles[each] = self._models.completed(
                profile, embeddings.get(each), appraisals.get(each)
            )
            is_embedded = each in embeddings or not embedder_of[each]
            if is_embedded and (each in appraisals or not profile.english):
                self._complete.add(each)
        self._looked_up.update(some)

    async def _results(
        self, database: Database, reading: _Reading, versions: Sequence[Version], run_models: bool
    ) -> dict[Version, Vector]:
        stored = await reading.load(database, reading.model, versions)
        # A folder may hold another model than it did, whose vectors cannot be compared with these.
        stored = {key: each for key, each in stored.items() if len(each) == reading.width}
        if run_models and (lacking := [each for each in versions if each not in stored]):
            new = await items.load(database, self.lineage, lacking)
            made = await asyncio.to_thread(lambda: reading.run([*map(reading.passage, new)]))
            added = {(item.id, item.version): each for item, each in zip(new, made, strict=True)}
            await reading.store(database, self.lineage, reading.model, added)
            stored |= added
        return stored


def _batches(versions: Sequence[Version]) -> list[Sequence[Version]]:
    return [versions[start : start + _AT_ONCE] for start in range(0, len(versions), _AT_ONCE)]
