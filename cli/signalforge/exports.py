"""What `export` writes. The fields are public: they may be added to, never changed or removed."""

from collections.abc import AsyncGenerator
from enum import StrEnum

import pydantic_core

from signalforge_shared.database.connections import Pool
from signalforge_shared.domain.briefs import Brief

# JSON allows these inside a string, but many readers would take them for the end of a line.
_LINE_SEPARATORS = {0x85: r"\u0085", 0x2028: r"\u2028", 0x2029: r"\u2029"}


class Kind(StrEnum):
    ITEMS = "items"
    DECISIONS = "decisions"
    LEDGER = "ledger"
    BRIEFS = "briefs"


_QUERIES = {
    # The latest version of each item.
    Kind.ITEMS: """
        SELECT DISTINCT ON (position)
               id AS item_id, external_id, version, source_id, url, publisher, title, text, body,
               lang, published, seen_at, discussions
        FROM versioned_items WHERE lineage = $1
        ORDER BY position, version DESC
    """,
    # One line an item: its first decision that did not fail. The ledger has what edits added.
    Kind.DECISIONS: """
        SELECT DISTINCT ON (i.position)
               i.external_id, i.id AS item_id, d.version, d.outcome, s.survivor_id AS story_id,
               e.date,
               -- A story merged since is listed in that edition under the id it had then.
               (SELECT es.change_type
                FROM stories alias JOIN edition_stories es ON es.story_id = alias.id
                WHERE alias.survivor_id = s.survivor_id AND es.edition_id = d.edition_id
                ORDER BY alias.id = d.story_id DESC, es.rank LIMIT 1) AS change_type,
               d.judge, d.reason, d.candidates
        FROM decisions d
        JOIN items i ON i.id = d.item_id
        JOIN editions e ON e.id = d.edition_id
        LEFT JOIN stories s ON s.id = d.story_id
        WHERE d.lineage = $1
        ORDER BY i.position, d.outcome = 'failed', d.version, d.id DESC
    """,
    Kind.LEDGER: """
        SELECT l.id::text AS entry_id, s.survivor_id AS story_id, e.date, l.change_type,
               l.what_is_new, l.item_id, i.external_id, l.version, i.url, l.quote,
               l.compared_with::text, l.importance, l.confidence, l.judge
        FROM ledger_entries l
        JOIN stories s ON s.id = l.story_id
        JOIN items i ON i.id = l.item_id
        JOIN editions e ON e.id = l.edition_id
        WHERE l.lineage = $1
        ORDER BY l.id
    """,
    Kind.BRIEFS: "SELECT content FROM briefs WHERE lineage = $1 ORDER BY date, edition",
}


async def lines(pool: Pool, kind: Kind, lineage: str) -> AsyncGenerator[str, None]:
    """Stream the rows from one snapshot, oldest first."""
    async with pool.acquire() as connection, connection.transaction(readonly=True):
        async for row in connection.cursor(_QUERIES[kind], lineage, prefetch=500):
            record = Brief.model_validate(row["content"]) if kind is Kind.BRIEFS else dict(row)
            yield pydantic_core.to_json(record).decode().translate(_LINE_SEPARATORS)
