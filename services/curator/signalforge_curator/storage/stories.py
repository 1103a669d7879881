"""What is stored of whole stories."""

from collections.abc import Iterable
from dataclasses import dataclass

from signalforge_shared.database.connections import Database
from signalforge_shared.domain.briefs import BriefStory
from signalforge_shared.domain.materials import Reported


@dataclass(frozen=True)
class Told:
    """The last time that a brief carried a story."""

    edition_id: int
    reported: Reported


async def survivors(database: Database, lineage: str, references: Iterable[str]) -> dict[str, str]:
    """The story that each id means now, be it a story's or a decided item's."""
    rows = await database.fetch(
        """
        SELECT id, survivor_id FROM stories WHERE id = ANY($2) AND lineage = $1
        UNION ALL
        SELECT item_id, story_id FROM placements WHERE item_id = ANY($2) AND lineage = $1
        """,
        lineage,
        list(references),
    )
    return {row["id"]: row["survivor_id"] for row in rows}


async def last_told(database: Database, story_ids: Iterable[str]) -> dict[str, Told]:
    """Under its own id, or that of a story that has been merged into it."""
    rows = await database.fetch(
        """
        SELECT DISTINCT ON (alias.survivor_id) alias.survivor_id, bs.edition_id, b.date, bs.content
        FROM stories alias JOIN brief_stories bs ON bs.story_id = alias.id
        JOIN briefs b ON b.edition_id = bs.edition_id
        WHERE alias.survivor_id = ANY($1) ORDER BY alias.survivor_id, bs.edition_id DESC, bs.rank
        """,
        list(story_ids),
    )
    told = {}
    for row in rows:
        story = BriefStory.model_validate(row["content"])
        claims = tuple(claim.text for claim in story.claims)
        reported = Reported(date=row["date"], title=story.title, claims=claims, watch=story.watch)
        told[row["survivor_id"]] = Told(row["edition_id"], reported)
    return told


async def key_names(
    database: Database, story_ids: Iterable[str], *, latin: bool
) -> dict[str, list[str]]:
    """Of those stories that began in Latin script, or of those that began in another."""
    rows = await database.fetch(
        r"""
        SELECT id, key_names FROM stories
        WHERE id = ANY($1) AND key_names <> '{}' AND (title !~ '[\u0370-\u1dff\u2e80-\ud7ff]') = $2
        """,
        list(story_ids),
        latin,
    )
    return {row["id"]: row["key_names"] for row in rows}
