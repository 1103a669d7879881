"""Which items wait for a decision, and where the decided ones are."""

import datetime
from collections.abc import Iterable, Sequence

from signalforge_curator.matching.matches import Place
from signalforge_shared.database.connections import Database
from signalforge_shared.store.items import Version


async def undecided(database: Database, item_ids: Sequence[str]) -> list[Version]:
    """The latest version of each of these items that has no decision."""
    rows = await database.fetch(
        """
        SELECT item_id, max(version) AS version FROM item_versions v
        WHERE item_id = ANY($1) AND NOT EXISTS (
            SELECT FROM decisions d WHERE (d.item_id, d.version) = (v.item_id, v.version)
        )
        GROUP BY item_id
        """,
        item_ids,
    )
    return [(row["item_id"], row["version"]) for row in rows]


async def never_decided(database: Database, item_ids: Sequence[str]) -> set[str]:
    rows = await database.fetch(
        "SELECT unnest($1::text[]) AS id EXCEPT SELECT item_id FROM decisions WHERE item_id = ANY($1)",
        item_ids,
    )
    return {row["id"] for row in rows}


async def waiting(database: Database, edition_id: int) -> dict[Version, str | None]:
    """In the order of arrival, each with the story that it continues by its nature, if any."""
    rows = await database.fetch(
        """
        SELECT w.item_id, w.version, coalesce(
            (SELECT story_id FROM placements WHERE item_id = w.item_id),
            (SELECT p.story_id FROM items other JOIN placements p ON p.item_id = other.id
             WHERE other.lineage = i.lineage AND other.series = i.series
             ORDER BY other.position DESC LIMIT 1)
        ) AS story_id
        FROM waiting_items($1) w JOIN items i ON i.id = w.item_id ORDER BY i.position
        """,
        edition_id,
    )
    return {(row["item_id"], row["version"]): row["story_id"] for row in rows}


async def page_is_due(
    database: Database, edition_id: int, size: int, wait: datetime.timedelta
) -> bool:
    due = await database.fetchval(
        """
        SELECT count(*) >= $2 OR min(seen_at) < now() - $3::interval
        FROM waiting_items($1) JOIN item_versions USING (item_id, version)
        """,
        edition_id,
        size,
        wait,
    )
    return bool(due)


async def decided_since(
    database: Database, lineage: str, since: datetime.datetime
) -> dict[Version, Place | None]:
    """In the order of deciding. Noise has no place."""
    rows = await database.fetch(
        """
        SELECT d.item_id, d.version, p.story_id, m.development_id, m.reports
        FROM editions e JOIN decisions d ON d.edition_id = e.id AND d.outcome <> 'failed'
        LEFT JOIN placements p USING (item_id)
        LEFT JOIN ledger_entries l
            ON (l.item_id, l.version) = (d.item_id, d.version) AND l.correction IS NULL
        LEFT JOIN development_items m ON m.entry_id = l.id
        WHERE e.lineage = $1 AND (e.sealed_at IS NULL OR e.sealed_at >= $2 OR e.state = 'sealed')
        ORDER BY d.id
        """,
        lineage,
        since,
    )
    return {
        (row["item_id"], row["version"]): (
            Place(row["story_id"], row["development_id"], row["reports"])
            if row["development_id"]
            else None
        )
        for row in rows
    }


async def places(database: Database, item_ids: Iterable[str]) -> dict[str, Place]:
    """Where the latest decided version of each is, however old."""
    rows = await database.fetch(
        """
        SELECT DISTINCT ON (l.item_id) l.item_id, l.story_id, m.development_id, m.reports
        FROM story_entries l JOIN development_items m ON m.entry_id = l.id
        WHERE l.item_id = ANY($1) ORDER BY l.item_id, l.id DESC
        """,
        list(item_ids),
    )
    return {r["item_id"]: Place(r["story_id"], r["development_id"], r["reports"]) for r in rows}
