-- What the fine-tuned appraiser made of an item. Like an embedding, it can be made again.
CREATE TABLE appraisals (
    item_id text NOT NULL,
    version integer NOT NULL,
    model text NOT NULL,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    logits real[] NOT NULL,
    PRIMARY KEY (item_id, version, model),
    FOREIGN KEY (item_id, version) REFERENCES item_versions ON DELETE CASCADE
);

-- One happening. Its story and its type are those of the ledger entry that records it, so they
-- follow the user's corrections.
CREATE TABLE developments (
    id text PRIMARY KEY,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    entry_id bigint NOT NULL UNIQUE REFERENCES ledger_entries ON DELETE CASCADE,
    -- These two are set at each close that could tell it.
    grade smallint CHECK (grade BETWEEN 0 AND 3),
    consequence double precision CHECK (consequence BETWEEN 0 AND 1)
);

-- The development of each ledger entry's item.
CREATE TABLE development_items (
    entry_id bigint PRIMARY KEY REFERENCES ledger_entries ON DELETE CASCADE,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    development_id text NOT NULL REFERENCES developments ON DELETE CASCADE,
    reports boolean NOT NULL  -- false if the item is only about it
);
CREATE INDEX development_items_by_development ON development_items (development_id);

-- Which developments each brief told.
CREATE TABLE told_developments (
    development_id text NOT NULL REFERENCES developments ON DELETE CASCADE,
    edition_id bigint NOT NULL REFERENCES briefs ON DELETE CASCADE,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    PRIMARY KEY (development_id, edition_id)
);
CREATE INDEX told_developments_by_edition ON told_developments (edition_id);

-- Each change that the ledger holds already becomes a development, and each repeat a report of
-- the change before it in its story.
INSERT INTO developments (id, lineage, entry_id)
SELECT 'd' || id, lineage, id
FROM (
    SELECT id, lineage, change_type, min(id) OVER (PARTITION BY story_id) AS first
    FROM story_entries
) entries
WHERE change_type <> 'NO_MATERIAL_CHANGE' OR id = first;

INSERT INTO development_items (entry_id, lineage, development_id, reports)
SELECT l.id, l.lineage, 'd' || max(d.entry_id) OVER (PARTITION BY l.story_id ORDER BY l.id), true
FROM story_entries l LEFT JOIN developments d ON d.entry_id = l.id;

-- A brief that carried a story told all that had changed in it up to then.
INSERT INTO told_developments (development_id, edition_id, lineage)
SELECT d.id, min(bs.edition_id), d.lineage
FROM developments d JOIN story_entries l ON l.id = d.entry_id
JOIN stories alias ON alias.survivor_id = l.story_id
JOIN brief_stories bs ON bs.story_id = alias.id AND bs.edition_id >= l.edition_id
GROUP BY d.id;

GRANT SELECT, INSERT ON appraisals, developments, development_items TO sf_curator;
GRANT UPDATE (grade, consequence) ON developments TO sf_curator;
GRANT SELECT ON developments, development_items TO sf_validator, sf_reader;
GRANT SELECT ON told_developments TO sf_curator, sf_validator, sf_reader;
GRANT INSERT ON told_developments TO sf_validator;
