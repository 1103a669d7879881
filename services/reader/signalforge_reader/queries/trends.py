"""Trends, with how they stood in each edition."""

import datetime

from signalforge_reader.queries import paging
from signalforge_reader.queries.paging import Page
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.record import Record
from signalforge_shared.domain.trends import Trend


class TrendDay(Record):
    date: datetime.date
    state: str
    strength: float
    stories: int


class TrendHistory(Trend):
    """A trend as it last stood."""

    history: list[TrendDay]


async def listed(
    database: Database, lineage: str, offset: int, limit: int, *, unpublished: bool
) -> Page[TrendHistory]:
    """Those of the latest edition first, the strongest at the top."""
    rows = await database.fetch(
        """
        WITH days AS NOT MATERIALIZED (
            SELECT t.*, b.date FROM trend_days t JOIN briefs b USING (edition_id)
            WHERE t.lineage = $1 AND (
                $4 OR b.content -> 'trends' @> jsonb_build_array(jsonb_build_object('trend_id', t.trend_id))
            )
        ), latest AS (
            SELECT DISTINCT ON (trend_id) trend_id, edition_id, content FROM days
            WHERE edition_id IN (
                SELECT edition_id FROM briefs WHERE lineage = $1 ORDER BY date DESC, edition DESC LIMIT 30
            )
            ORDER BY trend_id, edition_id DESC
        )
        SELECT content, (
            SELECT jsonb_agg(jsonb_build_object(
                'date', date, 'state', content -> 'state', 'strength', content -> 'strength',
                'stories', jsonb_array_length(content -> 'stories')
            ) ORDER BY edition_id) FROM days WHERE trend_id = shown.trend_id
        ) AS history
        FROM (
            SELECT *, row_number() OVER (
                ORDER BY edition_id DESC, content ->> 'state' = 'fading', content -> 'strength' DESC, trend_id
            ) AS place
            FROM latest ORDER BY place OFFSET $2 LIMIT $3
        ) shown ORDER BY place
        """,
        *(lineage, offset, limit + 1, unpublished),
    )
    found = [TrendHistory(**row["content"], history=row["history"]) for row in rows]
    return paging.cut(found, limit, lambda _: offset + limit)
