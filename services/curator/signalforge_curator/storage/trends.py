"""Trends as they stood in each edition, and the stories that they are made of."""

import datetime
from collections.abc import Iterable, Sequence

from signalforge_curator.selecting.trends import WINDOW, Recent
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.editions import Edition
from signalforge_shared.domain.trends import Trend
from signalforge_shared.text import statements


async def recent_stories(
    database: Database, edition: Edition, now: datetime.datetime
) -> dict[str, Recent]:
    """The stories that had a development in the window, each under its weightiest one there."""
    rows = await database.fetch(
        """
        WITH weightiest AS (
            SELECT DISTINCT ON (l.story_id)
                   l.story_id, l.item_id, coalesce(es.title, v.title) AS title,
                   coalesce(es.url, i.url) AS url, d.consequence,
                   min(coalesce(e.date, $4)) OVER story AS date, min(e.id) OVER story = $2 AS fresh
            FROM editions e JOIN story_entries l ON l.edition_id = e.id
            JOIN developments d ON d.entry_id = l.id
            JOIN items i ON i.id = l.item_id JOIN item_versions v USING (item_id, version)
            LEFT JOIN edition_stories es ON (es.edition_id, es.story_id) = (e.id, l.story_id)
            WHERE e.lineage = $1 AND (e.id = $2 OR e.sealed_at > $3) AND i.series IS NULL
              AND d.grade IS DISTINCT FROM 0
            WINDOW story AS (PARTITION BY l.story_id)
            ORDER BY l.story_id, d.consequence DESC NULLS LAST, l.id
        )
        -- Publishers are gathered out here, once for each story and not for each development.
        SELECT w.*, ARRAY(
            SELECT DISTINCT reporting.publisher
            FROM story_entries own JOIN development_items m ON m.entry_id = own.id
            JOIN items reporting ON reporting.id = own.item_id
            WHERE own.story_id = w.story_id AND m.reports AND NOT reporting.aggregator
        ) AS publishers
        FROM weightiest w ORDER BY w.story_id
        """,
        edition.lineage,
        edition.id,
        now - WINDOW,
        now.date(),
    )
    return {
        row["story_id"]: Recent(
            story_id=row["story_id"],
            item_id=row["item_id"],
            title=statements.headline(row["title"]).text,
            url=row["url"],
            date=row["date"],
            publishers=frozenset(row["publishers"]),
            consequence=row["consequence"] or 0,
            fresh=row["fresh"],
        )
        for row in rows
    }


async def propose(
    database: Database, edition: Edition, label: str, story_ids: Iterable[str], judge: str
) -> None:
    await database.execute(
        """
        INSERT INTO trend_proposals (lineage, edition_id, label, story_ids, judge)
        VALUES ($1, $2, $3, $4, $5)
        """,
        *(edition.lineage, edition.id, label, list(story_ids), judge),
    )


async def proposals(database: Database, edition_id: int) -> list[tuple[str, list[str]]]:
    """Each label that a model proposed, with its stories."""
    rows = await database.fetch(
        "SELECT label, story_ids FROM trend_proposals WHERE edition_id = $1 ORDER BY id", edition_id
    )
    return [(row["label"], row["story_ids"]) for row in rows]


async def before(database: Database, edition: Edition) -> tuple[list[Trend], datetime.date | None]:
    """The trends of the edition before this one and, if it had any, its date."""
    rows = await database.fetch(
        """
        SELECT t.content, e.date FROM trend_days t JOIN editions e ON e.id = t.edition_id
        WHERE e.id = (SELECT max(id) FROM editions WHERE lineage = $1 AND id < $2)
        """,
        edition.lineage,
        edition.id,
    )
    return [Trend.model_validate(row["content"]) for row in rows], rows[0]["date"] if rows else None


async def add(database: Database, edition: Edition, trends: Sequence[Trend]) -> None:
    await database.executemany(
        "INSERT INTO trend_days (trend_id, edition_id, lineage, content) VALUES ($1, $2, $3, $4)",
        [(trend.trend_id, edition.id, edition.lineage, trend) for trend in trends],
    )
