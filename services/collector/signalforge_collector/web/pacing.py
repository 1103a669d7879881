"""Keeps to each site's limits across all replicas."""

import asyncio
import datetime
from dataclasses import dataclass

from signalforge_collector.failures import ThrottledError
from signalforge_shared.database.connections import Database

_LONGEST_PAUSE_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Pacing:
    database: Database
    lineage: str

    async def take_turn(self, site: str, gap_seconds: float) -> None:
        """Wait until a request may go, which is `gap_seconds` after any replica's last one."""
        wait = await self.database.fetchval(
            """
            INSERT INTO sites AS s (lineage, site, next_turn) VALUES ($1, $2, now() + $3::interval)
            ON CONFLICT (lineage, site)
            DO UPDATE SET next_turn = greatest(s.next_turn, now()) + $3::interval
            RETURNING next_turn - $3::interval - now()
            """,
            self.lineage,
            site,
            datetime.timedelta(seconds=gap_seconds),
        )
        await asyncio.sleep(wait.total_seconds())
        pause = await self.database.fetchval(
            "SELECT paused_until - now() FROM sites WHERE lineage = $1 AND site = $2",
            self.lineage,
            site,
        )
        if pause.total_seconds() > 0:
            raise ThrottledError(pause.total_seconds())

    async def pause(self, site: str, seconds: float) -> datetime.timedelta:
        """Leave the site alone, and return for how long."""
        pause = datetime.timedelta(seconds=min(max(seconds, 0), _LONGEST_PAUSE_SECONDS))
        await self.database.execute(
            """
            INSERT INTO sites AS s (lineage, site, paused_until)
            VALUES ($1, $2, now() + $3::interval)
            ON CONFLICT (lineage, site)
            DO UPDATE SET paused_until = greatest(s.paused_until, excluded.paused_until)
            """,
            self.lineage,
            site,
            pause,
        )
        return pause
