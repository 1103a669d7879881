"""Which items came by mail, and which stories hold one."""

from collections.abc import Iterable

from signalforge_shared.database.connections import Database
from signalforge_shared.domain.briefs import Source

# A source's row outlasts its place on the watchlist, so its items stay private when it is removed.
MAILED = """
    SELECT i.id FROM items i JOIN sources s ON (s.lineage, s.id) = (i.lineage, i.source_id)
    WHERE s.kind = 'imap'
"""


async def ever_read(database: Database) -> bool:
    return bool(await database.fetchval("SELECT true FROM sources WHERE kind = 'imap' LIMIT 1"))


async def items_among(database: Database, item_ids: Iterable[str]) -> set[str]:
    rows = await database.fetch(f"{MAILED} AND i.id = ANY($1)", list(item_ids))
    return {row["id"] for row in rows}


async def stories_among(database: Database, story_ids: Iterable[str]) -> set[str]:
    """Those that hold a newsletter's item, or once did, under any of their merged ids."""
    rows = await database.fetch(
        f"""
        SELECT DISTINCT asked.id FROM stories asked JOIN stories alias USING (survivor_id)
        JOIN LATERAL (
            SELECT item_id FROM decisions WHERE story_id = alias.id
            UNION ALL SELECT item_id FROM placements WHERE story_id = alias.id
        ) held ON EXISTS ({MAILED} AND i.id = held.item_id)
        WHERE asked.id = ANY($1)
        """,
        list(story_ids),
    )
    return {row["id"] for row in rows}


async def version_with_title(database: Database, source: Source) -> int:
    """A brief lists a source under a title, but does not say which version had it."""
    version: int | None = await database.fetchval(
        "SELECT min(version) FROM item_versions WHERE item_id = $1 AND strpos(title, $2) > 0",
        source.item_id,
        source.title.raw,
    )
    return version or 1
