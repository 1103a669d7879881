"""What the user's corrections mean for the judges."""

from signalforge_shared.database.connections import Database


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


async def attention(database: Database, lineage: str) -> tuple[set[str], set[str]]:
    """The muted stories and the followed ones. The later of the two stands."""
    rows = await database.fetch(
        "SELECT * FROM corrections WHERE lineage = $1 AND kind IN ('mute', 'follow') ORDER BY id",
        lineage,
    )
    latest = {row["story_id"]: row["kind"] for row in rows}
    muted = {story_id for story_id, kind in latest.items() if kind == "mute"}
    return muted, set(latest) - muted
