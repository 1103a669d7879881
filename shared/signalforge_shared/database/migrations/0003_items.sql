-- The watchlist's state. The settings themselves stay in signalforge.toml.
CREATE TABLE sources (
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    id text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    active boolean NOT NULL DEFAULT true,  -- false once it has left the watchlist
    cursor jsonb NOT NULL DEFAULT '{}',
    next_try_at timestamptz NOT NULL DEFAULT now(),
    last_try_at timestamptz,
    last_success_at timestamptz,
    error text,                            -- why the last try failed, in plain words
    PRIMARY KEY (lineage, id)
);

CREATE TABLE items (
    id text PRIMARY KEY,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    edition_id bigint NOT NULL REFERENCES editions ON DELETE CASCADE,  -- open when first seen
    position bigint GENERATED ALWAYS AS IDENTITY,                      -- the order of arrival
    source_id text NOT NULL,
    external_id text NOT NULL,
    url text NOT NULL,
    publisher text NOT NULL,
    aggregator boolean NOT NULL DEFAULT false,
    lang text,
    published timestamptz NOT NULL,
    discussions text[] NOT NULL DEFAULT '{}'
);
CREATE INDEX items_in_order ON items (lineage, position);
CREATE INDEX items_by_edition ON items (edition_id);

-- Text is never overwritten: an edit, or full text that arrives later, is another row.
CREATE TABLE item_versions (
    item_id text NOT NULL REFERENCES items ON DELETE CASCADE,
    version integer NOT NULL,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    edition_id bigint NOT NULL REFERENCES editions ON DELETE CASCADE,
    title text NOT NULL,
    text text NOT NULL,
    body text NOT NULL DEFAULT '',
    needs_decision boolean NOT NULL DEFAULT true,  -- false if no wording changed
    seen_at timestamptz NOT NULL,
    PRIMARY KEY (item_id, version)
);
CREATE INDEX item_versions_by_edition ON item_versions (edition_id);

-- One row for each version, with the columns of the Item model.
CREATE VIEW versioned_items AS
SELECT i.id, v.version, i.lineage, v.edition_id, i.position, i.source_id, i.external_id, i.url,
       i.publisher, i.aggregator, v.title, v.text, v.body, i.lang, i.published, v.seen_at,
       i.discussions, v.needs_decision
FROM items i JOIN item_versions v ON v.item_id = i.id;

CREATE TABLE facts (
    id text PRIMARY KEY,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    item_id text NOT NULL,
    version integer NOT NULL,
    value numeric NOT NULL,
    unit text NOT NULL,
    text text NOT NULL,
    time timestamptz NOT NULL,
    source text NOT NULL,
    span integer[],  -- start and end in the item's wording; null from a data source
    series text,
    FOREIGN KEY (item_id, version) REFERENCES item_versions ON DELETE CASCADE
);
CREATE INDEX facts_by_item ON facts (item_id, version);
CREATE INDEX facts_by_series ON facts (lineage, series, time) WHERE series IS NOT NULL;

GRANT SELECT, INSERT, UPDATE ON sources TO sf_collector;
GRANT INSERT ON items, item_versions, facts TO sf_collector;
GRANT UPDATE (discussions) ON items TO sf_collector;
GRANT SELECT ON sources TO sf_curator, sf_reader;
GRANT SELECT ON items, item_versions, versioned_items, facts
    TO sf_collector, sf_curator, sf_validator, sf_reader;
