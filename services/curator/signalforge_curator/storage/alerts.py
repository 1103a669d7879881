"""The topics that raise alerts, and the alerts that they have raised."""

import datetime
from collections.abc import Sequence

from signalforge_curator.selecting.alerts import Happening
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.editions import Edition
from signalforge_shared.domain.materials import Read
from signalforge_shared.store.items import Version

_LATELY = datetime.timedelta(days=3)


async def topics(database: Database, lineage: str) -> dict[str, datetime.datetime]:
    """Each with the time since which it has been followed."""
    query = "SELECT topic, since FROM followed_topics WHERE lineage = $1 AND alert ORDER BY id"
    return {row["topic"]: row["since"] for row in await database.fetch(query, lineage)}


async def arrived_after(database: Database, edition_id: int, position: int) -> dict[int, Version]:
    """By position. Collectors commit side by side, so the last minute's are offered again."""
    rows = await database.fetch(
        """
        SELECT position, id, version FROM versioned_items
        WHERE edition_id = $1 AND version = 1
          AND (position > $2 OR seen_at > now() - interval '1 minute')
        ORDER BY position
        """,
        edition_id,
        position,
    )
    return {row["position"]: (row["id"], row["version"]) for row in rows}


async def decided_developments(database: Database, edition_id: int) -> list[Happening]:
    """Those that a model has recorded ahead of the close."""
    rows = await database.fetch(
        """
        SELECT array_agg(own.item_id) AS item_ids, l.story_id
        FROM story_entries l JOIN developments d ON d.entry_id = l.id
        JOIN development_items m ON m.development_id = d.id
        JOIN ledger_entries own ON own.id = m.entry_id
        WHERE l.edition_id = $1 GROUP BY d.id, l.story_id
        """,
        edition_id,
    )
    return [Happening(**row) for row in rows]


async def lately_raised(database: Database, lineage: str) -> list[str]:
    """The items of the last days' alerts."""
    rows = await database.fetch(
        "SELECT unnest(item_ids) AS id FROM alerts WHERE lineage = $1 AND raised_at > now() - $2::interval",
        lineage,
        _LATELY,
    )
    return [row["id"] for row in rows]


async def add(
    database: Database, edition: Edition, topic: str, item_ids: Sequence[str], report: Read
) -> None:
    await database.execute(
        "INSERT INTO alerts (lineage, edition_id, topic, item_ids, report) VALUES ($1, $2, $3, $4, $5)",
        *(edition.lineage, edition.id, topic, item_ids, report),
    )
