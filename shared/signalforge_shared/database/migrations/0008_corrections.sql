-- A correction is a ledger entry whose judge is the user. Undoing one appends another.
ALTER TABLE ledger_entries ADD COLUMN correction jsonb;
CREATE INDEX ledger_corrections ON ledger_entries (lineage) WHERE correction IS NOT NULL;

-- The corrections that stand, each under the story that it belongs to now.
CREATE VIEW corrections AS
SELECT l.id, l.lineage, s.survivor_id AS story_id, l.correction ->> 'kind' AS kind, l.correction,
       l.what_is_new, l.item_id, l.version
FROM ledger_entries l JOIN stories s ON s.id = l.story_id
WHERE l.correction ->> 'kind' <> 'undo' AND l.correction IS NOT NULL AND NOT EXISTS (
    SELECT FROM ledger_entries later
    WHERE later.lineage = l.lineage AND later.correction IS NOT NULL
      AND later.correction -> 'undoes' = to_jsonb(l.id)
);

-- Derived from the corrections that stand.
CREATE TABLE retypes (
    entry_id bigint PRIMARY KEY REFERENCES ledger_entries ON DELETE CASCADE,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    change_type text NOT NULL
);

CREATE OR REPLACE VIEW story_entries AS
SELECT l.id, l.lineage, l.edition_id, p.story_id,
       coalesce(r.change_type, l.change_type) AS change_type, l.what_is_new, l.item_id, l.version,
       l.quote, l.compared_with, l.importance, l.confidence, l.judge
FROM ledger_entries l JOIN placements p USING (item_id) LEFT JOIN retypes r ON r.entry_id = l.id
WHERE l.correction IS NULL;

GRANT SELECT ON corrections TO sf_curator, sf_reader;
-- Only the user corrects.
REVOKE INSERT ON ledger_entries FROM sf_curator;
GRANT INSERT (
    id, lineage, edition_id, story_id, change_type, what_is_new, item_id, version, quote,
    compared_with, importance, confidence, judge
) ON ledger_entries TO sf_curator;
