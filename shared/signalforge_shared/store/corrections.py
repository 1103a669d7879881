"""The user's corrections, and what they mean for the judges."""

from signalforge_shared.database.connections import Database
from signalforge_shared.domain.corrections import Kind, Standing


async def standing(database: Database, lineage: str) -> list[Standing]:
    """The latest first."""
    rows = await database.fetch(
        """
        SELECT c.id AS number, kind, story_id, item_id, what_is_new AS what,
               ARRAY(SELECT s.id FROM stories s WHERE s.survivor_id = c.story_id) AS aliases
        FROM corrections c WHERE c.lineage = $1 ORDER BY c.id DESC
        """,
        lineage,
    )
    return [Standing(**row) for row in rows]


async def apart(database: Database, lineage: str) -> set[frozenset[str]]:
    """The pairs of stories that the user has separated."""
    rows = await database.fetch(
        """
        SELECT c.story_id, other.survivor_id FROM corrections c
        JOIN stories other ON other.id = c.correction ->> 'other_story'
        WHERE c.lineage = $1 AND c.kind = 'split'
        """,
        lineage,
    )
    return {frozenset(row.values()) for row in rows}


async def unwanted(database: Database, lineage: str) -> set[str]:
    """The stories that stay away, because the user has muted them or found them not useful."""
    said = await attention(database, lineage)
    return {story_id for story_id, kind in said.items() if kind in ("mute", "not_useful")}


async def attention(database: Database, lineage: str) -> dict[str, Kind]:
    """The stories that the user has muted, followed or found not useful."""
    rows = await database.fetch("SELECT story_id, kind FROM attention WHERE lineage = $1", lineage)
    return {row["story_id"]: row["kind"] for row in rows}
