"""Keeps a model in memory only while there is work for it."""

import threading
import time
import weakref
from collections.abc import Callable, Sequence

from signalforge_curator.understanding.encoder import Encoder, Vector


class ResidentEncoder:
    """An encoder that `release_idle` may unload, and that its next use loads again."""

    def __init__(self, load: Callable[[], Encoder]) -> None:
        self._load = load
        self._lock = threading.Lock()
        self._encoder: Encoder | None = load()
        self._used_at = time.monotonic()
        with _listing:
            _residents.add(self)

    def encode(self, texts: Sequence[str]) -> list[Vector]:
        with self._lock:
            encoder = self._encoder = self._encoder or self._load()
        try:
            return encoder.encode(texts)
        finally:
            self._used_at = time.monotonic()

    def release_if_idle(self, seconds: float) -> bool:
        """A run that is under way has its own reference, and is not disturbed."""
        with self._lock:
            if not self._encoder or time.monotonic() - self._used_at < seconds:
                return False
            self._encoder = None
            return True


_residents: weakref.WeakSet[ResidentEncoder] = weakref.WeakSet()
_listing = threading.Lock()


def release_idle(seconds: float) -> int:
    """Unload each encoder that has had no work for this long, and return how many there were."""
    with _listing:
        residents = list(_residents)
    return sum(each.release_if_idle(seconds) for each in residents)
