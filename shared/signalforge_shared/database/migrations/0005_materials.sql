-- Every story that had an item in an edition, or was carried into it, ranked at the close.
CREATE TABLE edition_stories (
    edition_id bigint NOT NULL REFERENCES editions ON DELETE CASCADE,
    story_id text NOT NULL REFERENCES stories ON DELETE CASCADE,  -- the survivor at that time
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    rank integer NOT NULL,
    score double precision NOT NULL,
    change_type text NOT NULL,  -- from this edition's entries alone
    title text NOT NULL,
    url text NOT NULL,
    items integer NOT NULL,
    publishers integer NOT NULL,
    terms text[] NOT NULL,      -- what search finds it by
    reasons jsonb NOT NULL DEFAULT '[]',
    held_back text,  -- why it was kept out of the materials, if it was
    PRIMARY KEY (edition_id, story_id)
);
CREATE INDEX edition_stories_by_story ON edition_stories (story_id);
CREATE INDEX edition_stories_by_rank ON edition_stories (edition_id, rank);

CREATE INDEX edition_stories_by_term ON edition_stories USING gin (terms) WITH (fastupdate = off);

CREATE TABLE trend_proposals (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    edition_id bigint NOT NULL REFERENCES editions ON DELETE CASCADE,
    label text NOT NULL,
    story_ids text[] NOT NULL,
    judge text NOT NULL
);

-- Each trend as it stood in each edition.
CREATE TABLE trend_days (
    trend_id text NOT NULL,
    edition_id bigint NOT NULL REFERENCES editions ON DELETE CASCADE,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    content jsonb NOT NULL,  -- a Trend
    PRIMARY KEY (trend_id, edition_id)
);
CREATE INDEX trend_days_by_edition ON trend_days (edition_id);

-- The editor's only window on items and the ledger. An edition's materials bear its id.
CREATE TABLE materials (
    edition_id bigint PRIMARY KEY REFERENCES editions ON DELETE CASCADE,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    content jsonb NOT NULL,
    frozen_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

GRANT SELECT, INSERT ON edition_stories, trend_proposals, trend_days, materials TO sf_curator;
GRANT SELECT ON materials TO sf_editor, sf_validator;
GRANT SELECT ON edition_stories, trend_days TO sf_validator, sf_reader;
