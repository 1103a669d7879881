CREATE TABLE drafts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    edition_id bigint NOT NULL REFERENCES editions ON DELETE CASCADE,
    attempt integer NOT NULL,
    judge text NOT NULL,
    content jsonb,  -- a Submission
    failure text,   -- in its place: why no judge is left to write one
    drafted_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    UNIQUE (edition_id, attempt),
    CHECK ((content IS NULL) <> (failure IS NULL))
);

CREATE TABLE rejections (
    draft_id bigint PRIMARY KEY REFERENCES drafts ON DELETE CASCADE,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    faults jsonb NOT NULL
);

-- Rendered once, when it is published, and never changed.
CREATE TABLE briefs (
    edition_id bigint PRIMARY KEY REFERENCES editions ON DELETE CASCADE,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    draft_id bigint NOT NULL REFERENCES drafts ON DELETE CASCADE,
    date date NOT NULL,
    edition integer NOT NULL,
    content jsonb NOT NULL,
    published_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    UNIQUE (lineage, date, edition)
);

-- Which stories each brief carried.
CREATE TABLE brief_stories (
    edition_id bigint NOT NULL REFERENCES briefs ON DELETE CASCADE,
    story_id text NOT NULL REFERENCES stories ON DELETE CASCADE,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    rank integer NOT NULL,
    content jsonb NOT NULL,  -- a BriefStory
    terms text[] NOT NULL,   -- what search finds it by
    PRIMARY KEY (edition_id, story_id)
);
CREATE INDEX brief_stories_by_term ON brief_stories USING gin (terms) WITH (fastupdate = off);
CREATE INDEX brief_stories_by_story ON brief_stories (story_id);

GRANT SELECT, INSERT ON drafts TO sf_editor;
GRANT SELECT ON drafts TO sf_validator;
GRANT SELECT (id, lineage, edition_id, attempt, judge, drafted_at) ON drafts TO sf_reader;
GRANT SELECT, INSERT ON rejections, briefs, brief_stories TO sf_validator;
GRANT SELECT ON rejections TO sf_editor, sf_reader;
GRANT SELECT ON briefs, brief_stories TO sf_curator, sf_reader;
