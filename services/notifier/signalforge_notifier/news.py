"""What a target should have been sent, and has not: briefs, the week's brief, alerts and alarms."""

import datetime
from dataclasses import dataclass
from typing import get_args

import asyncpg

from signalforge_notifier import messages
from signalforge_notifier.messages import FeedbackLinks, Message
from signalforge_shared.config.notify import DayName, TargetSettings
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.briefs import Brief
from signalforge_shared.domain.materials import Read
from signalforge_shared.store import briefs
from signalforge_shared.store.lineages import DEFAULT

STALE = datetime.timedelta(days=1)

Keyed = list[tuple[str, Message]]
"""Each message with the key under which its delivery is recorded."""


@dataclass(frozen=True)
class News:
    connection: Connection
    target: TargetSettings
    settings: Settings
    links: FeedbackLinks | None

    async def unsent(self) -> Keyed:
        local_time = datetime.datetime.now(self.settings.zone).time()
        found = await self._alarms()
        if self.target.alerts and not self.settings.alerts.is_quiet(local_time):
            found += await self._alerts()
        if self.target.daily:
            found += await self._briefs()
        if self.target.weekly:
            found += await self._week(get_args(DayName).index(self.target.weekly))
        return found

    async def _alarms(self) -> Keyed:
        return [
            (r["message"], messages.of_alarm(r["kind"], self.settings, r["subject"], r["cause"]))
            for r in await self._fresh("SELECT * FROM alarms WHERE lineage = $1")
        ]

    async def _alerts(self) -> Keyed:
        """One that waited through the quiet hours is dropped if a brief has told it meanwhile."""
        rows = await self._fresh(
            """
            SELECT 'alert:' || id AS message, raised_at AS since, topic, report FROM alerts a
            WHERE lineage = $1 AND NOT EXISTS (
                SELECT FROM briefs b, jsonb_path_query(content, '$.stories[*].sources[*].item_id') told
                WHERE $4 AND b.edition_id = a.edition_id AND told #>> '{}' = ANY(a.item_ids)
            )
            """,
            self.target.daily and not self.target.sections,
        )
        return [
            (r["message"], messages.of_alert(r["topic"], Read(**r["report"]), self.settings))
            for r in rows
        ]

    async def _briefs(self) -> Keyed:
        rows = await self._fresh(
            """
            SELECT 'brief:' || edition_id AS message, published_at AS since, content
            FROM briefs WHERE lineage = $1 AND date >= current_date - 3
            """
        )
        return [each for r in rows for each in self._of(r["message"], Brief(**r["content"]))]

    async def _week(self, weekday: int) -> Keyed:
        """It goes with that day's first brief or, if the machine was off, with the next."""
        rows = await self._fresh(
            """
            SELECT * FROM (
                SELECT DISTINCT ON (due) 'week:' || due AS message, published_at AS since, date
                FROM briefs, LATERAL (SELECT date - (extract(isodow FROM date)::int + 6 - $4) % 7) w (due)
                WHERE lineage = $1 AND date >= current_date - 14
                  AND (date = due OR due >= (SELECT since::date FROM targets WHERE id = $2))
                ORDER BY due, edition_id
            ) firsts
            """,
            weekday,
        )
        found = []
        for row in rows:
            most = self.settings.brief.max_stories
            found += self._of(
                row["message"], await briefs.of_week(self.connection, DEFAULT, row["date"], most)
            )
        return found

    def _of(self, key: str, brief: Brief | None) -> Keyed:
        part = brief and messages.part_for(self.target, brief)
        return [(key, messages.of_brief(part, self.settings, self.links))] if part else []

    async def _fresh(self, query: str, *values: object) -> "list[asyncpg.Record]":
        """Those rows that are recent, newer than the target, and not recorded for it yet."""
        return await self.connection.fetch(
            f"""
            SELECT * FROM ({query}) news
            WHERE since > (SELECT greatest(since, now() - $3::interval) FROM targets WHERE id = $2)
              AND NOT EXISTS (
                  SELECT FROM deliveries d
                  WHERE (d.lineage, d.target_id, d.message) = ($1, $2, news.message)
              )
            ORDER BY since
            """,
            *(DEFAULT, self.target.id, STALE, *values),
        )
