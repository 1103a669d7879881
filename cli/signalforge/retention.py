"""Removes old items that nothing cites."""

import datetime

from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Database
from signalforge_shared.store.lineages import DEFAULT


async def apply(admin: Database, settings: Settings) -> int:
    """Return how many items lost their text or were removed.

    An item that a brief, feedback or a material ledger entry cites is kept whole. A mere repeat keeps its
    headline, which its ledger entry quotes. Noise goes altogether. Sightings stay, so nothing
    that was removed is collected again.
    """
    if not settings.retention_days:
        return 0
    days = max(settings.retention_days, settings.curator.look_back_days + 1)
    count: int = await admin.fetchval(
        """
        WITH old AS (
            SELECT id FROM editions
            WHERE lineage = $1 AND state IN ('published', 'failed') AND sealed_at < now() - $2::interval
        ), cited AS (
            SELECT item_id FROM brief_stories, jsonb_to_recordset(content -> 'sources') AS s (item_id text)
            WHERE lineage = $1
            UNION
            SELECT item_id FROM feedback WHERE lineage = $1
            UNION
            SELECT item_id FROM ledger_entries JOIN item_versions v USING (item_id, version)
            WHERE v.lineage = $1 AND (change_type <> 'NO_MATERIAL_CHANGE' OR strpos(v.title, quote) = 0)
        ), spent AS (
            SELECT i.id, EXISTS (SELECT FROM ledger_entries WHERE item_id = i.id) AS in_ledger
            FROM items i
            WHERE i.edition_id IN (TABLE old) AND i.series IS NULL
              AND NOT EXISTS (SELECT FROM cited WHERE item_id = i.id)
              AND NOT EXISTS (
                  SELECT FROM item_versions WHERE item_id = i.id AND edition_id NOT IN (TABLE old)
              )
              AND EXISTS (SELECT FROM decisions WHERE item_id = i.id AND outcome <> 'failed')
        ), removed AS (
            DELETE FROM items WHERE id IN (SELECT id FROM spent WHERE NOT in_ledger) RETURNING id
        ), emptied AS (
            UPDATE item_versions SET text = '', body = ''
            WHERE item_id IN (SELECT id FROM spent WHERE in_ledger) AND (text <> '' OR body <> '')
            RETURNING item_id
        ), unnumbered AS (
            DELETE FROM facts WHERE item_id IN (TABLE emptied)
        ), out_of_view AS (
            SELECT id FROM items WHERE edition_id IN (TABLE old) EXCEPT SELECT item_id FROM feedback
        ), unembedded AS (
            DELETE FROM embeddings WHERE item_id IN (TABLE out_of_view)
        ), unappraised AS (
            DELETE FROM appraisals WHERE item_id IN (TABLE out_of_view)
        ), thawed AS (
            DELETE FROM materials WHERE edition_id IN (TABLE old)
        )
        SELECT count(*) FROM (TABLE removed UNION TABLE emptied) gone
        """,
        DEFAULT,
        datetime.timedelta(days=days),
    )
    return count
