"""Developments with their items, and their grades."""

import datetime
from collections.abc import Collection, Iterable

from signalforge_curator.selecting.developments import Member
from signalforge_curator.selecting.grading import Graded
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.editions import Edition
from signalforge_shared.domain.ledger import LedgerEntry
from signalforge_shared.store import items


async def newest(database: Database, story_ids: Iterable[str]) -> dict[str, str]:
    """The id of each story's newest development."""
    rows = await database.fetch(
        """
        SELECT DISTINCT ON (l.story_id) l.story_id, d.id
        FROM story_entries l JOIN development_items m ON m.entry_id = l.id
        JOIN developments d ON d.id = m.development_id
        WHERE l.story_id = ANY($1) ORDER BY l.story_id, d.entry_id DESC
        """,
        list(story_ids),
    )
    return {row["story_id"]: row["id"] for row in rows}


async def members(
    database: Database, edition: Edition, editions: Collection[int], story_ids: Collection[str] = ()
) -> list[Member]:
    """All items of the developments that gained one in these editions, or are of these stories.

    The oldest comes first. Each item is at its latest version, so full text that came after its
    decision can be quoted.
    """
    rows = await database.fetch(
        """
        SELECT l.id, l.story_id, l.edition_id, l.change_type, l.what_is_new, l.item_id, l.version,
               l.quote, l.compared_with, l.importance, l.confidence, l.judge,
               m.development_id, m.reports,
               (SELECT max(edition_id) FROM told_developments
                WHERE development_id = m.development_id) AS told_in,
               (SELECT max(version) FROM item_versions
                WHERE item_id = l.item_id AND (edition_id <= $2 OR version = l.version)) AS latest
        FROM development_items m JOIN story_entries l ON l.id = m.entry_id
        WHERE m.development_id IN (
            SELECT development_id FROM development_items JOIN ledger_entries e ON e.id = entry_id
            WHERE e.edition_id = ANY($1)
            UNION
            SELECT development_id FROM development_items JOIN story_entries e ON e.id = entry_id
            WHERE e.story_id = ANY($3)
        )
        ORDER BY l.id
        """,
        list(editions),
        edition.id,
        list(story_ids),
    )
    loaded = await items.load(
        database, edition.lineage, ((r["item_id"], r["latest"]) for r in rows)
    )
    by_id = {item.id: item for item in loaded}
    return [
        Member(
            LedgerEntry.model_validate(dict(row)),
            by_id[row["item_id"]],
            row["development_id"],
            row["reports"],
            row["told_in"],
        )
        for row in rows
    ]


async def consequences_since(
    database: Database, lineage: str, since: datetime.datetime
) -> dict[str, float]:
    """Of each development that began since then and has been graded."""
    rows = await database.fetch(
        """
        SELECT d.id, d.consequence
        FROM editions e JOIN ledger_entries l ON l.edition_id = e.id
        JOIN developments d ON d.entry_id = l.id
        WHERE e.lineage = $1 AND e.sealed_at > $2 AND d.consequence IS NOT NULL
        """,
        lineage,
        since,
    )
    return {row["id"]: row["consequence"] for row in rows}


async def set_grades(database: Database, graded: Iterable[Graded]) -> None:
    await database.executemany(
        "UPDATE developments SET grade = $2, consequence = $3 WHERE id = $1",
        [(each.development.id, each.grade, round(each.consequence, 4)) for each in graded],
    )
