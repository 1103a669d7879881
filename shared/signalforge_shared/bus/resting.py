"""Gives back the memory that a burst of work took, once the service has been quiet for a while."""

import asyncio
import contextlib
import time
from collections.abc import Iterator

from signalforge_shared import garbage
from signalforge_shared.database.connections import Pool

LOOK_SECONDS = 5
QUIET_SECONDS = 20


class Rest:
    def __init__(self, pool: Pool, quiet_seconds: float = QUIET_SECONDS) -> None:
        self._pool, self._quiet_seconds = pool, quiet_seconds
        self._at_work = 0
        self._worked_at: float | None = time.monotonic()
        """When the last event was handled. None once the service has rested since."""

    @contextlib.contextmanager
    def working(self) -> Iterator[None]:
        self._at_work += 1
        try:
            yield
        finally:
            self._at_work -= 1
            self._worked_at = time.monotonic()

    async def take_if_due(self) -> None:
        if self._at_work or self._worked_at is None:
            return
        if time.monotonic() - self._worked_at >= self._quiet_seconds:
            self._worked_at = None
            # Postgres keeps each connection's plans and dictionaries for as long as it is open.
            await self._pool.expire_connections()
            await asyncio.to_thread(garbage.give_back)
