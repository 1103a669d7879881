"""When the user's edition closes by itself."""

import datetime

from signalforge_curator import storage
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Pool, transaction
from signalforge_shared.store import editions
from signalforge_shared.store.lineages import DEFAULT

# After days off, the brief waits this long for the collector to catch up.
_PATIENCE = datetime.timedelta(minutes=10)


def latest_close(now: datetime.datetime, settings: Settings) -> datetime.datetime:
    """The last `publish_at` up to now.

    A time that daylight saving repeats counts once, and one that it skips comes an hour later.
    """
    today = now.astimezone(settings.zone).date()
    dates = (today - datetime.timedelta(days=back) for back in range(3))
    closes = (datetime.datetime.combine(date, settings.publish_at, settings.zone) for date in dates)
    return max(utc for close in closes if (utc := close.astimezone(datetime.UTC)) <= now)


class Schedule:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._due_since: datetime.datetime | None = None

    async def keep(self, settings: Settings, now: datetime.datetime) -> None:
        """Close the edition if it is the first, or if none was closed since `publish_at`."""
        last = await storage.editions.last_close(self._pool, DEFAULT)
        if not settings.sources or (last and last >= latest_close(now, settings)):
            self._due_since = None
            return
        self._due_since = self._due_since or now
        watched = list(settings.watchlist)
        visited, answered = await storage.editions.visited_and_answered(
            self._pool, DEFAULT, watched
        )
        collected = visited == len(watched) or now - self._due_since > _PATIENCE
        # A first brief with no source behind it would only stand in the way of a real one.
        if collected and (last or answered):
            async with transaction(self._pool) as connection:
                # A standby curator, or `run`, may have closed it since we looked.
                await editions.hold_open(connection, DEFAULT)
                if await storage.editions.last_close(connection, DEFAULT) == last:
                    await editions.request_close(connection, DEFAULT)
