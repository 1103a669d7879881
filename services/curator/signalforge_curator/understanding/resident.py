"""Keeps a model in memory only while there is work for it."""

import threading
import time
import weakref
from collections.abc import Sequence

from signalforge_curator.understanding.encoder import Vector
from signalforge_curator.understanding.model_process import (
    Load,
    ModelProcess,
    ModelProcessError,
    ModelProcessLostError,
)


class ResidentEncoder:
    """An encoder that is loaded at its first use, and again after `release_idle` has unloaded it."""

    def __init__(self, load: Load) -> None:
        self._load = load
        self._lock = threading.Lock()
        self._process: ModelProcess | None = None
        self._used_at = time.monotonic()
        with _listing:
            _residents.add(self)

    def encode(self, texts: Sequence[str]) -> list[Vector]:
        with self._lock:
            try:
                return self._encode(texts)
            except ModelProcessLostError:
                return self._encode(texts)

    def release_if_idle(self, seconds: float) -> None:
        if not self._lock.acquire(blocking=False):
            return
        try:
            if time.monotonic() - self._used_at >= seconds:
                self._unload()
        finally:
            self._lock.release()

    def _encode(self, texts: Sequence[str]) -> list[Vector]:
        if not self._process:
            self._process = ModelProcess(self._load)
        try:
            return self._process.encode(texts)
        except ModelProcessError:
            self._unload()
            raise
        finally:
            self._used_at = time.monotonic()

    def _unload(self) -> None:
        if self._process:
            self._process.stop()
        self._process = None


_residents: weakref.WeakSet[ResidentEncoder] = weakref.WeakSet()
_listing = threading.Lock()


def release_idle(seconds: float) -> None:
    """Unload each encoder that has had no work for this long."""
    with _listing:
        residents = list(_residents)
    for each in residents:
        each.release_if_idle(seconds)
