CREATE EXTENSION IF NOT EXISTS vector;

CREATE TABLE embeddings (
    item_id text NOT NULL,
    version integer NOT NULL,
    model text NOT NULL,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    embedding vector NOT NULL,
    PRIMARY KEY (item_id, version, model),
    FOREIGN KEY (item_id, version) REFERENCES item_versions ON DELETE CASCADE
);

CREATE TABLE stories (
    id text PRIMARY KEY,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    edition_id bigint NOT NULL REFERENCES editions ON DELETE CASCADE,  -- its first
    title text NOT NULL,
    key_names text[] NOT NULL DEFAULT '{}',
    survivor_id text NOT NULL  -- derived from merges: its own id, or the story it now belongs to
);
CREATE INDEX stories_by_survivor ON stories (survivor_id);
CREATE INDEX stories_by_edition ON stories (edition_id);

CREATE TABLE merges (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    edition_id bigint NOT NULL REFERENCES editions ON DELETE CASCADE,
    story_id text NOT NULL REFERENCES stories ON DELETE CASCADE,
    into_id text NOT NULL REFERENCES stories ON DELETE CASCADE,  -- the older story
    judge text NOT NULL,
    reason text NOT NULL
);

CREATE TABLE decisions (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    edition_id bigint NOT NULL REFERENCES editions ON DELETE CASCADE,
    item_id text NOT NULL,
    version integer NOT NULL,
    outcome text NOT NULL CHECK (outcome IN ('story', 'noise', 'failed')),
    story_id text REFERENCES stories ON DELETE CASCADE,
    judge text NOT NULL,
    reason text NOT NULL,
    candidates jsonb NOT NULL DEFAULT '[]',
    policy_version text,
    interests_version text,
    decided_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    CHECK ((outcome = 'story') = (story_id IS NOT NULL)),
    UNIQUE (item_id, version, edition_id),
    FOREIGN KEY (item_id, version) REFERENCES item_versions ON DELETE CASCADE
);
-- A failed item is tried again in the next edition; any other decision is final.
CREATE UNIQUE INDEX decided_once ON decisions (item_id, version) WHERE outcome <> 'failed';
CREATE INDEX decisions_by_edition ON decisions (edition_id);
CREATE INDEX decisions_by_story ON decisions (story_id);

CREATE TABLE ledger_entries (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    edition_id bigint NOT NULL REFERENCES editions ON DELETE CASCADE,
    story_id text NOT NULL REFERENCES stories ON DELETE CASCADE,
    change_type text NOT NULL CHECK (change_type IN (
        'NEW', 'RUMOR', 'UPDATE', 'ESCALATION', 'RESOLUTION', 'REVERSAL', 'CONFIRMATION',
        'NO_MATERIAL_CHANGE'
    )),
    what_is_new text NOT NULL,
    item_id text NOT NULL,
    version integer NOT NULL,
    quote text NOT NULL,
    compared_with bigint,  -- an earlier entry
    importance double precision NOT NULL CHECK (importance BETWEEN 0 AND 1),
    confidence double precision NOT NULL CHECK (confidence BETWEEN 0 AND 1),
    judge text NOT NULL,
    FOREIGN KEY (item_id, version) REFERENCES item_versions ON DELETE CASCADE
);
CREATE INDEX ledger_by_story ON ledger_entries (story_id, id);
CREATE INDEX ledger_by_edition ON ledger_entries (edition_id);
CREATE INDEX ledger_by_item ON ledger_entries (item_id, version);

-- No role may update or delete a decision, a merge or an entry.
GRANT SELECT, INSERT ON embeddings, stories, merges, decisions, ledger_entries TO sf_curator;
GRANT UPDATE (title, key_names, survivor_id) ON stories TO sf_curator;
GRANT SELECT ON stories, merges, decisions, ledger_entries TO sf_validator, sf_reader;
