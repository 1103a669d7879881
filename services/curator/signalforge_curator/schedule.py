"""When the user's edition closes by itself."""

import datetime

from signalforge_curator import storage
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Pool, transaction
from signalforge_shared.store import editions, sources
from signalforge_shared.store.lineages import DEFAULT

# After days off, the brief waits this long for the collector to catch up.
_PATIENCE = datetime.timedelta(minutes=10)
# With no network it waits for one: not long if there is news to read meanwhile, and otherwise for
# most of a day, after which the brief says that the sources failed.
_OFFLINE_PATIENCE = datetime.timedelta(hours=1)
_OFFLINE_PATIENCE_WITHOUT_NEWS = datetime.timedelta(hours=12)
# Once the network is back, the collector tries each source again within this time.
_RECOVERY = datetime.timedelta(minutes=3)
# A longer gap between two looks means that the machine slept, which is no time spent waiting.
_LONGEST_GAP = datetime.timedelta(minutes=1)
_NO_TIME = datetime.timedelta()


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
        self._looked_at: datetime.datetime | None = None
        self._waited = _NO_TIME
        self._offline_for = _NO_TIME
        """How much of that wait had passed when the sources were last seen to be cut off."""

    async def keep(self, settings: Settings, now: datetime.datetime) -> None:
        """Close the edition if it is the first, or if none was closed since `publish_at`."""
        last = await storage.editions.last_close(self._pool, DEFAULT)
        if not settings.sources or (last and last >= latest_close(now, settings)):
            self._looked_at, self._waited, self._offline_for = None, _NO_TIME, _NO_TIME
            return
        self._waited += min(now - (self._looked_at or now), _LONGEST_GAP)
        self._looked_at = now
        if await self._awaits_network():
            return
        watched = list(settings.watchlist)
        visited, answered = await storage.editions.visited_and_answered(
            self._pool, DEFAULT, watched
        )
        collected = visited == len(watched) or self._waited - self._offline_for > _PATIENCE
        # A first brief with no source behind it would only stand in the way of a real one.
        if collected and (last or answered):
            async with transaction(self._pool) as connection:
                # A standby curator, or `run`, may have closed it since we looked.
                await editions.hold_open(connection, DEFAULT)
                if await storage.editions.last_close(connection, DEFAULT) == last:
                    await editions.request_close(connection, DEFAULT)

    async def _awaits_network(self) -> bool:
        """A laptop wakes before its network does, and a close then would miss the night's news."""
        if await sources.are_cut_off(self._pool, DEFAULT):
            has_news = await editions.has_news(self._pool, DEFAULT)
            if self._waited > (_OFFLINE_PATIENCE if has_news else _OFFLINE_PATIENCE_WITHOUT_NEWS):
                return False
            self._offline_for = self._waited
            return True
        if self._offline_for and self._waited - self._offline_for < _RECOVERY:
            return any(
                each.state == "failing" for each in await sources.health(self._pool, DEFAULT)
            )
        return False
