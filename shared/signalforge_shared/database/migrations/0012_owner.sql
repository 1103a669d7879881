-- Feedback and followed topics take their numbers from the ledger's sequence, so that one number
-- names one thing to undo.
CREATE TABLE feedback (
    id bigint PRIMARY KEY DEFAULT nextval('ledger_entries_id_seq'),
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    verdict text NOT NULL CHECK (verdict IN ('useful', 'not_useful', 'missed')),
    item_id text NOT NULL,
    version integer NOT NULL,
    of_story boolean NOT NULL,  -- it counts for whichever story the item is in, and not only as taste
    edition_id bigint NOT NULL REFERENCES editions ON DELETE CASCADE,  -- the last before it
    what text NOT NULL,
    given_at timestamptz NOT NULL DEFAULT now(),
    FOREIGN KEY (item_id, version) REFERENCES item_versions ON DELETE CASCADE
);
CREATE INDEX feedback_by_item ON feedback (item_id, version);

CREATE TABLE followed_topics (
    id bigint PRIMARY KEY DEFAULT nextval('ledger_entries_id_seq'),
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    topic text NOT NULL,
    alert boolean NOT NULL,
    what text NOT NULL,
    since timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX followed_once ON followed_topics (lineage, lower(topic));

-- Schema 9 kept feedback as ledger entries. Those stay in the ledger, and no longer count.
INSERT INTO feedback (id, lineage, verdict, item_id, version, of_story, edition_id, what, given_at)
SELECT c.id, c.lineage, c.kind, c.item_id, c.version, true, l.edition_id, c.what_is_new,
       (c.correction ->> 'at')::timestamptz
FROM corrections c JOIN ledger_entries l USING (id)
WHERE c.kind IN ('useful', 'not_useful', 'missed');

-- All that the user has said and not undone, each under the story that it belongs to now.
CREATE OR REPLACE VIEW corrections AS
SELECT l.id, l.lineage, s.survivor_id AS story_id, l.correction ->> 'kind' AS kind, l.correction,
       l.what_is_new, l.item_id, l.version
FROM ledger_entries l JOIN stories s ON s.id = l.story_id
WHERE l.correction ->> 'kind' IN ('merge', 'split', 'retype', 'mute', 'follow')
  AND l.correction IS NOT NULL AND NOT EXISTS (
    SELECT FROM ledger_entries later
    WHERE later.lineage = l.lineage AND later.correction IS NOT NULL
      AND later.correction -> 'undoes' = to_jsonb(l.id)
)
UNION ALL
SELECT f.id, f.lineage, p.story_id, f.verdict, jsonb_build_object('kind', verdict, 'at', given_at),
       f.what, f.item_id, f.version
FROM feedback f LEFT JOIN placements p ON p.item_id = f.item_id AND f.of_story
UNION ALL
SELECT id, lineage, NULL, 'follow_topic', jsonb_build_object('kind', 'follow_topic', 'at', since),
       what, NULL, NULL
FROM followed_topics;

-- The user's last word on each story: muted, followed, or not useful. Marking it as missed
-- brings back a story that was kept away, and marking it as useful one that was not useful.
CREATE VIEW attention AS
SELECT DISTINCT ON (story_id) lineage, story_id, kind
FROM corrections c
WHERE story_id IS NOT NULL AND kind IN ('mute', 'follow', 'not_useful') AND NOT EXISTS (
    SELECT FROM feedback f JOIN placements p USING (item_id)
    WHERE p.story_id = c.story_id AND f.of_story AND f.id > c.id AND (c.kind, f.verdict) IN (
        ('mute', 'missed'), ('not_useful', 'missed'), ('not_useful', 'useful')
    )
)
ORDER BY story_id, id DESC;

-- What the owner service records, for the curator or the collector to apply.
CREATE TABLE commands (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    service text NOT NULL CHECK (service IN ('curator', 'collector')),
    content jsonb,  -- dropped once it is applied, since a source's address may hold a login
    language text NOT NULL DEFAULT 'en',  -- of its outcome
    state text NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'applied', 'refused')),
    outcome text,
    recorded_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX commands_waiting ON commands (service, id) WHERE state = 'waiting';

-- A development of a followed topic that could not wait for the brief.
CREATE TABLE alerts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    edition_id bigint NOT NULL REFERENCES editions ON DELETE CASCADE,
    topic text NOT NULL,
    item_ids text[] NOT NULL,  -- its reports so far
    report jsonb NOT NULL,     -- the one to show, as a Read
    raised_at timestamptz NOT NULL DEFAULT now()
);

-- Each row says what it was made of, so that `why` stays true when stories are regrouped later.
ALTER TABLE edition_stories
    ADD COLUMN item_ids text[] NOT NULL DEFAULT '{}',
    ADD COLUMN score_parts jsonb,
    ADD COLUMN cut_off double precision;  -- null if none applied
UPDATE edition_stories es SET item_ids = decided.item_ids
FROM (
    SELECT d.edition_id, listed.story_id, array_agg(DISTINCT d.item_id) AS item_ids
    FROM decisions d JOIN stories s ON s.id = d.story_id
    CROSS JOIN LATERAL (
        SELECT story_id FROM stories alias JOIN edition_stories ON story_id = alias.id
        WHERE alias.survivor_id = s.survivor_id AND edition_stories.edition_id = d.edition_id
        ORDER BY alias.id = s.id DESC, rank LIMIT 1
    ) listed
    GROUP BY d.edition_id, listed.story_id
) decided
WHERE (es.edition_id, es.story_id) = (decided.edition_id, decided.story_id);
CREATE INDEX edition_stories_by_item ON edition_stories USING gin (item_ids);

GRANT SELECT ON lineages, commands, corrections TO sf_owner;
GRANT INSERT (lineage, service, content, language) ON commands TO sf_owner;
GRANT SELECT, UPDATE (content, state, outcome) ON commands TO sf_curator, sf_collector;
-- The curator writes the user's corrections when a command asks. No judge has a tool for it.
GRANT INSERT (correction) ON ledger_entries TO sf_curator;
GRANT SELECT, INSERT, DELETE ON retypes, feedback, followed_topics TO sf_curator;
GRANT SELECT, INSERT ON alerts TO sf_curator;
GRANT SELECT ON attention TO sf_curator, sf_reader, sf_notifier;
GRANT SELECT ON alerts TO sf_notifier;
GRANT SELECT (id, survivor_id) ON stories TO sf_notifier, sf_owner;
