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
    DEVELOPMENTS = "developments"
    BRIEFS = "briefs"
    LABELS = "labels"
    FEEDBACK = "feedback"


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
               i.external_id, i.id AS item_id, d.version, d.outcome, p.story_id,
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
        LEFT JOIN placements p ON p.item_id = i.id
        LEFT JOIN stories s ON s.id = d.story_id
        WHERE d.lineage = $1
        ORDER BY i.position, d.outcome = 'failed', d.version, d.id DESC
    """,
    Kind.LEDGER: """
        SELECT l.id::text AS entry_id,
               CASE WHEN l.correction IS NULL THEN p.story_id ELSE s.survivor_id END AS story_id,
               e.date, l.change_type,
               l.what_is_new, l.item_id, i.external_id, l.version, i.url, l.quote,
               l.compared_with::text, l.importance, l.confidence, l.judge, l.correction,
               m.development_id
        FROM ledger_entries l
        LEFT JOIN development_items m ON m.entry_id = l.id
        JOIN placements p USING (item_id)
        JOIN stories s ON s.id = l.story_id
        JOIN items i ON i.id = l.item_id
        JOIN editions e ON e.id = l.edition_id
        WHERE l.lineage = $1
        ORDER BY l.id
    """,
    Kind.DEVELOPMENTS: """
        SELECT d.id AS development_id, l.story_id, e.date, l.change_type, l.what_is_new, d.grade,
               d.consequence, members.reports, members.about,
               (SELECT min(b.date) FROM told_developments t JOIN briefs b USING (edition_id)
                WHERE t.development_id = d.id) AS told_on
        FROM developments d JOIN story_entries l ON l.id = d.entry_id
        JOIN editions e ON e.id = l.edition_id
        CROSS JOIN LATERAL (
            SELECT coalesce(array_agg(DISTINCT own.item_id) FILTER (WHERE m.reports), '{}') AS reports,
                   coalesce(array_agg(DISTINCT own.item_id) FILTER (WHERE NOT m.reports), '{}') AS about
            FROM development_items m JOIN story_entries own ON own.id = m.entry_id
            WHERE m.development_id = d.id AND own.story_id = l.story_id
        ) members
        WHERE d.lineage = $1
        ORDER BY d.entry_id
    """,
    Kind.BRIEFS: "SELECT content FROM briefs WHERE lineage = $1 ORDER BY date, edition",
    # The items of each story that the user has regrouped or retyped, as `eval` reads them.
    Kind.LABELS: """
        WITH corrected AS (
            SELECT story_id FROM corrections WHERE lineage = $1 AND kind IN ('merge', 'split', 'retype')
            UNION
            SELECT survivor_id FROM corrections c JOIN stories s ON s.id = c.correction ->> 'other_story'
            WHERE c.lineage = $1
        )
        SELECT i.id, i.published, i.publisher AS source, i.url, v.title, v.text, i.lang, p.story_id AS story,
               (SELECT r.change_type FROM retypes r JOIN ledger_entries l ON l.id = r.entry_id
                WHERE l.item_id = i.id ORDER BY l.id LIMIT 1) AS change_type
        FROM corrected JOIN placements p USING (story_id) JOIN items i ON i.id = p.item_id
        JOIN item_versions v ON (v.item_id, v.version) = (i.id, 1)
        ORDER BY i.position
    """,
    # The latest verdict on each story. A read, or an item that is in no story, stands for itself.
    Kind.FEEDBACK: """
        SELECT DISTINCT ON (coalesce(c.story_id, c.item_id))
               coalesce(c.story_id, c.item_id) AS story_id, c.kind AS verdict, v.title,
               left(v.text, 700) AS text,
               coalesce((SELECT max(publishers) FROM edition_stories WHERE story_id = c.story_id), 1)
                   AS publishers,
               c.item_id,
               (SELECT (score_parts ->> 'consequence')::float FROM edition_stories
                WHERE story_id = c.story_id AND score_parts IS NOT NULL
                ORDER BY edition_id DESC LIMIT 1) AS consequence
        FROM corrections c JOIN item_versions v USING (item_id, version)
        WHERE c.lineage = $1 AND c.kind IN ('useful', 'not_useful', 'missed')
        ORDER BY coalesce(c.story_id, c.item_id), c.id DESC
    """,
}


async def lines(pool: Pool, kind: Kind, lineage: str) -> AsyncGenerator[str, None]:
    """Stream the rows from one snapshot, oldest first."""
    async with pool.acquire() as connection, connection.transaction(readonly=True):
        async for row in connection.cursor(_QUERIES[kind], lineage, prefetch=500):
            record = Brief.model_validate(row["content"]) if kind is Kind.BRIEFS else dict(row)
            yield pydantic_core.to_json(record).decode().translate(_LINE_SEPARATORS)
