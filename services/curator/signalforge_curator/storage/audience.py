"""What the user has said, and where each item came from."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from signalforge_curator.selecting.reads import Arrival
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.editions import Edition
from signalforge_shared.store import items
from signalforge_shared.store.items import Version

_VERDICTS_REMEMBERED = 400  # taste drifts, so only the latest count


@dataclass(frozen=True)
class Missed:
    """What the user has marked as missed, and no brief has made up for yet."""

    story_ids: list[str]
    item_ids: list[str]
    """Those in no story, because a model set them aside as noise."""


async def missed(database: Database, lineage: str, since_edition: int) -> Missed:
    rows = await database.fetch(
        """
        SELECT f.item_id, p.story_id FROM feedback f LEFT JOIN placements p USING (item_id)
        WHERE f.lineage = $1 AND f.verdict = 'missed' AND f.edition_id >= $2 AND NOT EXISTS (
            SELECT FROM briefs b WHERE b.edition_id >= f.edition_id AND b.published_at > f.given_at
              AND (b.content -> 'reads' @> jsonb_build_array(jsonb_build_object('item_id', f.item_id))
                   OR EXISTS (
                       SELECT FROM brief_stories bs JOIN stories alias ON alias.id = bs.story_id
                       WHERE bs.edition_id = b.edition_id AND alias.survivor_id = p.story_id
                   ))
        )
        """,
        lineage,
        since_edition,
    )
    story_ids = [row["story_id"] for row in rows if row["story_id"]]
    return Missed(story_ids, [row["item_id"] for row in rows if not row["story_id"]])


async def verdicts(database: Database, lineage: str) -> dict[Version, bool]:
    """Whether the user wanted each item that they judged, by their last word on its story."""
    rows = await database.fetch(
        """
        SELECT * FROM (
            SELECT DISTINCT ON (coalesce(p.story_id, f.item_id)) f.id, f.item_id, f.version, f.verdict
            FROM feedback f LEFT JOIN placements p ON p.item_id = f.item_id AND f.of_story
            WHERE f.lineage = $1 ORDER BY coalesce(p.story_id, f.item_id), f.id DESC
        ) latest ORDER BY id DESC LIMIT $2
        """,
        lineage,
        _VERDICTS_REMEMBERED,
    )
    return {(row["item_id"], row["version"]): row["verdict"] != "not_useful" for row in rows}


async def followed_topics(database: Database, lineage: str) -> list[str]:
    query = "SELECT topic FROM followed_topics WHERE lineage = $1 ORDER BY id"
    return [row["topic"] for row in await database.fetch(query, lineage)]


async def source_ids(database: Database, item_ids: Iterable[str]) -> dict[str, str]:
    rows = await database.fetch(
        "SELECT id, source_id FROM items WHERE id = ANY($1)", list(item_ids)
    )
    return {row["id"]: row["source_id"] for row in rows}


async def arrivals(
    database: Database, edition: Edition, editions: Collection[int], asked_for: Missed
) -> list[Arrival]:
    """The items that first came in these editions, and those that were missed as noise."""
    rows = await database.fetch(
        """
        SELECT i.id, p.story_id, i.id = ANY($3) AS missed,
               (SELECT max(version) FROM item_versions
                WHERE item_id = i.id AND edition_id <= $2) AS version
        FROM items i LEFT JOIN placements p ON p.item_id = i.id
        WHERE (i.edition_id = ANY($1) OR i.id = ANY($3)) AND i.edition_id <= $2 ORDER BY i.position
        """,
        *(list(editions), edition.id, asked_for.item_ids),
    )
    loaded = await items.load(database, edition.lineage, ((r["id"], r["version"]) for r in rows))
    return [
        Arrival(item, row["story_id"], missed=row["missed"])
        for item, row in zip(loaded, rows, strict=True)
    ]
