"""One lineage's profiles, made once and kept for as long as their items are in the look-back."""

import asyncio
from collections.abc import Sequence

from signalforge_curator.learned.weights import EmbedderName
from signalforge_curator.model_results import ModelResults
from signalforge_curator.understanding import models, profiles
from signalforge_curator.understanding.encoder import Vector
from signalforge_curator.understanding.loading import Loader
from signalforge_curator.understanding.models import Models
from signalforge_curator.understanding.profiles import Profile
from signalforge_shared.config.curator import CuratorSettings
from signalforge_shared.database.connections import Database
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
        self._studied: dict[Version, Profile] = {}
        self._results = ModelResults(lineage)

    async def study(
        self, database: Database, settings: CuratorSettings, versions: Sequence[Version]
    ) -> None:
        """Do the slow work on items before they are added. Only this may run beside the other methods."""
        # Only a look-back may call for the multilingual model, or one edition's items could change
        # how the edition before is judged.
        loaded, _ = await asyncio.to_thread(self._loader.load, settings, multilingual=False)
        for some in _batches(versions):
            made = await self._from_words(database, some)
            self._studied |= made
            await self._results.of(database, loaded, made, run_models=True)

    async def add(
        self, database: Database, settings: CuratorSettings, versions: Sequence[Version]
    ) -> None:
        """Profile these from what is stored, with no model run."""
        for some in _batches([each for each in versions if each not in self._profiles]):
            self._profiles |= await self._from_words(database, some)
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
        # Studied items that arrived after these are the next edition's.
        newest = max((each.day for each in self._profiles.values()), default=0)
        self._studied = {key: each for key, each in self._studied.items() if each.day > newest}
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

    async def _from_words(
        self, database: Database, some: Sequence[Version]
    ) -> dict[Version, Profile]:
        known = {each: self._studied[each] for each in some if each in self._studied}
        loaded = await items.load(database, self.lineage, [v for v in some if v not in known])
        made = await asyncio.to_thread(list, map(profiles.of, loaded))
        return known | {(each.item_id, each.version): each for each in made}

    async def _fill(self, database: Database, some: Sequence[Version], *, run_models: bool) -> None:
        assert self._models
        own = {each: self._profiles[each] for each in some}
        embeddings, appraisals = await self._results.of(
            database, self._models, own, run_models=run_models
        )
        for each, profile in own.items():
            self._profiles[each] = self._models.completed(
                profile, embeddings.get(each), appraisals.get(each)
            )
            is_embedded = each in embeddings or not self._models.embedder_for(profile)
            if is_embedded and (each in appraisals or not profile.english):
                self._complete.add(each)
        self._looked_up.update(some)


def _batches(versions: Sequence[Version]) -> list[Sequence[Version]]:
    return [versions[start : start + _AT_ONCE] for start in range(0, len(versions), _AT_ONCE)]
