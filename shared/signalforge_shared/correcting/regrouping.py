"""Splitting a story, and taking a split or a merge back. An undo is exact, or it is refused."""

import datetime
from collections.abc import Collection
from typing import Any

from signalforge_shared import ids
from signalforge_shared.correcting.naming import Entry
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.corrections import USER, Correction
from signalforge_shared.errors import BadInputError
from signalforge_shared.rendering.phrases import Phrases


async def holdings(connection: Connection, story_id: str) -> dict[str, Any]:
    """What a merge must remember of a story, as fields of a Correction."""
    row = await connection.fetchrow(
        """
        SELECT ARRAY(SELECT item_id FROM placements WHERE story_id = $1) AS item_ids,
               ARRAY(SELECT id FROM stories WHERE survivor_id = $1) AS aliases
        """,
        story_id,
    )
    return dict(row or {})


async def split(
    connection: Connection, lineage: str, opening: Entry, item_ids: Collection[str]
) -> str:
    """Move the items into a new story, and return its id."""
    new_id = ids.derive("s", *sorted(item_ids), datetime.datetime.now(datetime.UTC))
    await connection.execute(
        """
        WITH opened AS (
            INSERT INTO stories (id, lineage, edition_id, title, survivor_id)
            VALUES ($1, $2, $3, $4, $1)
        )
        UPDATE placements SET story_id = $1 WHERE item_id = ANY($5)
        """,
        *(new_id, lineage, opening.edition_id, opening.headline, item_ids),
    )
    return new_id


async def undo(
    connection: Connection, number: int, story_id: str, undone: Correction, say: Phrases
) -> None:
    assert undone.other_story
    await _require_nothing_built_on(connection, number, story_id, undone, say)
    if undone.kind == "merge":
        await connection.execute(
            """
            WITH restored AS (UPDATE stories SET survivor_id = $1 WHERE id = ANY($2))
            UPDATE placements SET story_id = $1 WHERE item_id = ANY($3) AND story_id = $4
            """,
            *(undone.other_story, undone.aliases, undone.item_ids, story_id),
        )
    else:
        await connection.execute(
            """
            WITH aliased AS (UPDATE stories SET survivor_id = $1 WHERE survivor_id = $2)
            UPDATE placements SET story_id = $1 WHERE story_id = $2
            """,
            story_id,
            undone.other_story,
        )


async def _require_nothing_built_on(
    connection: Connection, number: int, story_id: str, undone: Correction, say: Phrases
) -> None:
    """Folding a split-off story back would take along whatever has been joined to it since."""
    other = await connection.fetchval(
        "SELECT survivor_id FROM stories WHERE id = $1", undone.other_story
    )
    later = await connection.fetchrow(
        """
        SELECT c.id, c.what_is_new FROM corrections c
        LEFT JOIN stories second ON second.id = c.correction ->> 'other_story'
        WHERE c.id > $1 AND (
            c.kind IN ('merge', 'split') AND ARRAY[c.story_id, second.survivor_id] && $2
            OR c.kind IN ('mute', 'follow') AND c.story_id = $3
        )
        ORDER BY c.id DESC LIMIT 1
        """,
        number,
        [story_id, other],
        other if undone.kind == "split" else None,
    )
    if later:
        raise BadInputError(say("refused_built_on", number=later["id"], what=later["what_is_new"]))
    by_a_judge = "SELECT true FROM merges WHERE $1 IN (story_id, into_id) AND judge <> $2"
    if undone.kind == "split" and await connection.fetchval(by_a_judge, undone.other_story, USER):
        raise BadInputError(say("refused_merged_since"))
