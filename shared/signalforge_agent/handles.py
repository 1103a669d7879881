"""Short ids for a prompt. Each comes from the real id, so it means the same wherever it stands."""

from signalforge_agent.failures import RefusedError

_SHORTEST = 4


class Handles:
    """A model can name only what it has been shown."""

    def __init__(self) -> None:
        self._ids: dict[str, str] = {}
        self._handles: dict[str, str] = {}

    def of(self, real_id: str) -> str:
        if real_id not in self._handles:
            prefixes = (real_id[:length] for length in range(_SHORTEST, len(real_id)))
            handle = next((prefix for prefix in prefixes if prefix not in self._ids), real_id)
            self._ids[handle], self._handles[real_id] = real_id, handle
        return self._handles[real_id]

    def find(self, handle: str) -> str | None:
        return self._ids.get(handle.strip())

    def require(self, handle: str) -> str:
        if not (real_id := self.find(handle)):
            raise RefusedError(f"Nothing that you were shown has the id {handle[:20]!r}.")
        return real_id
