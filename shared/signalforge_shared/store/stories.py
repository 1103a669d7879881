"""Merging stories, which a judge or the user may do."""

from signalforge_shared.database.connections import Connection


async def merge(
    transaction: Connection, edition_id: int, story_ids: tuple[str, str], judge: str, reason: str
) -> tuple[str, str]:
    """Append an alias from the younger story to the older, and return the two in that order."""
    older, younger = await transaction.fetch(
        """
        SELECT id, lineage FROM stories s WHERE id = ANY($1)
        ORDER BY edition_id, (SELECT min(id) FROM decisions WHERE story_id = s.id), id
        """,
        story_ids,
    )
    await transaction.execute(
        """
        WITH aliased AS (UPDATE stories SET survivor_id = $4 WHERE survivor_id = $3),
             moved AS (UPDATE placements SET story_id = $4 WHERE story_id = $3)
        INSERT INTO merges (lineage, edition_id, story_id, into_id, judge, reason)
        VALUES ($1, $2, $3, $4, $5, $6)
        """,
        *(older["lineage"], edition_id, younger["id"], older["id"], judge, reason),
    )
    return younger["id"], older["id"]
