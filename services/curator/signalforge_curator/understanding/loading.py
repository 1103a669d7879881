"""Loads the models that the settings name, each once."""

import threading
import time
from collections import defaultdict

import structlog

from signalforge_curator.understanding import appraisers, models
from signalforge_curator.understanding.embedders import Embedder, ModelUnavailableError
from signalforge_curator.understanding.models import Models
from signalforge_shared.config.curator import NO_EMBEDDINGS, CuratorSettings

log = structlog.get_logger()

_RETRY_SECONDS = 600


class Loader:
    """Loading blocks, and may download. A model that cannot be had is tried again after a while."""

    def __init__(self) -> None:
        self._loaded: dict[str, Embedder] = {}
        self._failures: dict[str, tuple[float, str]] = {}
        self._loading: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._loading_shipped = threading.Lock()

    def load(
        self, settings: CuratorSettings, *, multilingual: bool
    ) -> tuple[Models, dict[str, str]]:
        """The models, and the cause for each that is wanted and missing, by its name."""
        missing: dict[str, str] = {}
        with self._loading_shipped:
            appraising, bridge = appraisers.shipped(), models.shipped_bridge()
        embedder = self._embedder(settings.embedding_model, missing)
        first = Models(appraising, bridge, embedder, settings.embedding_is_multilingual)
        wanted = multilingual or settings.multilingual_model in self._loaded
        if not wanted or first.embedder_reads_all or not first.has_usual_embedder:
            return first, missing
        second = self._embedder(settings.multilingual_model, missing)
        if second and not bridge.multilingual.is_that_of(second.fingerprint):
            return first, {second.name: f"It is not a copy of {bridge.multilingual.name}."}
        return Models(appraising, bridge, embedder, multilingual=second), missing

    def _embedder(self, name: str, missing: dict[str, str]) -> Embedder | None:
        if name == NO_EMBEDDINGS or name in self._loaded:
            return self._loaded.get(name)
        # Each has its own lock, so one lineage's download does not hold up another that has its models.
        with self._loading[name]:
            may_try = name not in self._failures or time.monotonic() > self._failures[name][0]
            if name not in self._loaded and may_try:
                try:
                    self._loaded[name] = Embedder(name)
                except ModelUnavailableError as error:
                    log.warning("an embedding model cannot be loaded", model=name, error=str(error))
                    self._failures[name] = (time.monotonic() + _RETRY_SECONDS, str(error))
        if name not in self._loaded:
            missing[name] = self._failures[name][1]
        return self._loaded.get(name)
