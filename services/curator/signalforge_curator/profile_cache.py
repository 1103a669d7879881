"""One lineage's profiles, made once and kept for as long as their items are in the look-back."""

import asyncio
from collections.abc import Sequence

from signalforge_curator.storage import vectors
from signalforge_curator.understanding import models, passages, profiles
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
        multilingual = models.needs_multilingual(list(self._profiles.values()))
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
        appraisals = await self._appraisals(database, self._models, english, run_models)
        embedder_of = {each: self._models.embedder_for(self._profiles[each]) for each in some}
        embeddings: dict[Version, Vector] = {}
        for embedder in filter(None, set(embedder_of.values())):
            own = [each for each in some if embedder_of[each] is embedder]
            embeddings |= await self._embeddings(database, embedder, own, run_models)
        for each in some:
            profile = self._profiles[each]
            self._profiles[each] = self._models.completed(
                profile, embeddings.get(each), appraisals.get(each)
            )
            is_embedded = each in embeddings or not embedder_of[each]
            if is_embedded and (each in appraisals or not profile.english):
                self._complete.add(each)
        self._looked_up.update(some)

    async def _appraisals(
        self, database: Database, using: Models, versions: Sequence[Version], run_models: bool
    ) -> dict[Version, Vector]:
        appraiser = using.appraisers.tuned
        stored = await vectors.appraisals(database, appraiser.name, versions)
        if run_models and (new := await self._lacking(database, versions, stored)):
            texts = map(passages.to_appraise, new.values())
            made = await asyncio.to_thread(lambda: appraiser.logits(list(texts)))
            stored |= (added := dict(zip(new, made, strict=True)))
            await vectors.add_appraisals(database, self.lineage, appraiser.name, added)
        return stored

    async def _embeddings(
        self, database: Database, embedder: Embedder, versions: Sequence[Version], run_models: bool
    ) -> dict[Version, Vector]:
        stored = await vectors.embeddings(database, embedder.name, versions)
        # A folder may hold another model than it did, whose vectors cannot be compared with these.
        stored = {
            key: each for key, each in stored.items() if len(each) == len(embedder.fingerprint)
        }
        if run_models and (new := await self._lacking(database, versions, stored)):
            texts = map(passages.to_embed, new.values())
            made = await asyncio.to_thread(lambda: embedder.embed(list(texts)))
            stored |= (added := dict(zip(new, made, strict=True)))
            await vectors.add_embeddings(database, self.lineage, embedder.name, added)
        return stored

    async def _lacking(
        self, database: Database, versions: Sequence[Version], stored: dict[Version, Vector]
    ) -> dict[Version, Item]:
        lacking = [each for each in versions if each not in stored]
        loaded = await items.load(database, self.lineage, lacking) if lacking else []
        return {(item.id, item.version): item for item in loaded}


def _batches(versions: Sequence[Version]) -> list[Sequence[Version]]:
    return [versions[start : start + _AT_ONCE] for start in range(0, len(versions), _AT_ONCE)]
