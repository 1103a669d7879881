-- The watchlist's state. The settings themselves stay in signalforge.toml.
CREATE TABLE sources (
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    id text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    title text,                            -- what the source calls itself
    site text NOT NULL,
    active boolean NOT NULL DEFAULT true,  -- false once it has left the watchlist
    cursor jsonb NOT NULL DEFAULT '{}',
    next_try_at timestamptz NOT NULL DEFAULT now(),
    requested_at timestamptz,              -- set from the request until the end of the visit
    leased_until timestamptz,              -- kept ahead of the clock by the replica that visits
    last_try_at timestamptz,
    last_success_at timestamptz,
    error text,                            -- what is wrong, in plain words
    disabled boolean NOT NULL DEFAULT false,
    failures integer NOT NULL DEFAULT 0,   -- in a row
    items bigint NOT NULL DEFAULT 0,
    dropped jsonb NOT NULL DEFAULT '{}',   -- entries, by reason
    fruitful_visits integer NOT NULL DEFAULT 0,
    first_item_at timestamptz,
    last_item_at timestamptz,
    PRIMARY KEY (lineage, id)
);

-- When each site may next be asked, by any replica.
CREATE TABLE sites (
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    site text NOT NULL,
    next_turn timestamptz NOT NULL DEFAULT now(),    -- our own pacing
    paused_until timestamptz NOT NULL DEFAULT now(), -- at the site's request
    PRIMARY KEY (lineage, site)
);

CREATE TABLE items (
    id text PRIMARY KEY,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    edition_id bigint NOT NULL REFERENCES editions ON DELETE CASCADE,  -- open when first seen
    position bigint GENERATED ALWAYS AS IDENTITY,                      -- the order of arrival
    source_id text NOT NULL,                    -- the one source that may revise it
    external_id text NOT NULL,
    url text NOT NULL,
    address text NOT NULL DEFAULT '',           -- the url without what varies between links to it
    sole boolean NOT NULL DEFAULT false,        -- any entry with this address is this item
    secondhand boolean NOT NULL DEFAULT false,  -- its words are those of whoever shared the link
    publisher text NOT NULL,
    aggregator boolean NOT NULL DEFAULT false,
    firsthand boolean NOT NULL DEFAULT false,
    series text,
    routine boolean NOT NULL DEFAULT false,
    lang text,
    published timestamptz NOT NULL,
    discussions text[] NOT NULL DEFAULT '{}'
);
CREATE INDEX items_in_order ON items (lineage, position);
CREATE INDEX items_by_edition ON items (edition_id, position);
CREATE INDEX items_by_address ON items USING hash (address);
CREATE UNIQUE INDEX items_one_an_address ON items (lineage, md5(address)) WHERE sole;
CREATE INDEX items_by_series ON items (lineage, series, position) WHERE series IS NOT NULL;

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
       i.publisher, i.aggregator, i.firsthand, i.series, i.routine, v.title, v.text, v.body,
       i.lang, i.published, v.seen_at, i.discussions, v.needs_decision
FROM items i JOIN item_versions v ON v.item_id = i.id;

-- The marks by which a source's entries are recognised. They outlast their items, so that an
-- entry that was skipped as old, or removed by retention, does not come back as news.
CREATE TABLE sightings (
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    mark text NOT NULL,
    item_id text,
    PRIMARY KEY (lineage, mark)
);

CREATE TABLE wanted_articles (
    item_id text PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    source_id text NOT NULL
);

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
    span integer[],  -- start and end in the item's wording, if it stands there
    series text,
    FOREIGN KEY (item_id, version) REFERENCES item_versions ON DELETE CASCADE
);
CREATE INDEX facts_by_item ON facts (item_id, version);
CREATE INDEX facts_by_series ON facts (lineage, series, time) WHERE series IS NOT NULL;

-- The curator's questions for the web, which the collector answers with items.
CREATE TABLE searches (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    query text NOT NULL,
    asked_at timestamptz NOT NULL DEFAULT now(),
    tried text[] NOT NULL DEFAULT '{}',  -- the services that were asked, for their budgets
    answered_at timestamptz,
    item_ids text[] NOT NULL DEFAULT '{}',
    error text
);
CREATE INDEX searches_by_time ON searches (asked_at);

GRANT SELECT, INSERT, UPDATE ON sources, sites TO sf_collector;
GRANT SELECT, INSERT ON sightings TO sf_collector;
GRANT SELECT, INSERT, DELETE ON wanted_articles TO sf_collector;
GRANT INSERT ON items, item_versions, facts TO sf_collector;
GRANT UPDATE (source_id, url, address, secondhand, discussions) ON items TO sf_collector;
GRANT SELECT, UPDATE (tried, answered_at, item_ids, error) ON searches TO sf_collector;
GRANT SELECT, INSERT (lineage, query) ON searches TO sf_curator;
GRANT SELECT (
    lineage, id, kind, name, title, active, next_try_at, requested_at, last_try_at,
    last_success_at, error, disabled, failures, items, dropped, fruitful_visits, first_item_at,
    last_item_at
) ON sources TO sf_curator, sf_reader;
GRANT SELECT ON items, item_versions, versioned_items, facts
    TO sf_collector, sf_curator, sf_validator, sf_reader;
