-- Rights go to the group roles sf_<service>, which provisioning makes before it migrates.

REVOKE CREATE ON SCHEMA public FROM PUBLIC;
GRANT SELECT ON migrations TO PUBLIC;

-- Every other table's lineage column cascades from here, so deleting a row removes a lineage.
CREATE TABLE lineages (
    name text PRIMARY KEY,
    overrides jsonb NOT NULL DEFAULT '{}',  -- settings laid over the user's
    clock timestamptz,                      -- a replay's "now"; null follows the real clock
    created_at timestamptz NOT NULL DEFAULT now()
);
INSERT INTO lineages (name) VALUES ('default');
GRANT SELECT ON lineages TO sf_collector, sf_curator, sf_editor, sf_validator, sf_reader;

-- open -> sealed (takes no more items) -> frozen (has materials) -> published or failed
CREATE TABLE editions (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    state text NOT NULL DEFAULT 'open'
        CHECK (state IN ('open', 'sealed', 'frozen', 'published', 'failed')),
    opened_at timestamptz NOT NULL,  -- by the lineage's clock, as is sealed_at
    close_requested_at timestamptz,  -- by the real clock, for deadlines
    sealed_at timestamptz,
    date date,                       -- the local date of sealing, unless a replay set it first
    failure text,
    CHECK (state = 'open' OR (sealed_at IS NOT NULL AND date IS NOT NULL))
);
CREATE UNIQUE INDEX editions_one_open ON editions (lineage) WHERE state = 'open';
CREATE INDEX editions_by_date ON editions (lineage, date);
GRANT SELECT ON editions TO sf_collector, sf_curator, sf_editor, sf_validator, sf_reader;
GRANT UPDATE (state, close_requested_at, sealed_at, date, failure) ON editions TO sf_curator;
GRANT UPDATE (state, failure) ON editions TO sf_validator;

-- Returns the open edition, and keeps it open until the caller's transaction ends: sealing takes
-- the same lock exclusively. So no item can commit into an edition that is already sealed.
CREATE FUNCTION hold_open_edition(wanted text) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(hashtext('signalforge.edition'), hashtext(wanted));
    IF NOT EXISTS (SELECT FROM editions WHERE lineage = wanted AND state = 'open') THEN
        INSERT INTO editions (lineage, opened_at)
        SELECT name, coalesce(clock, now()) FROM lineages WHERE name = wanted
        ON CONFLICT DO NOTHING;
    END IF;
    RETURN (SELECT id FROM editions WHERE lineage = wanted AND state = 'open');
END $$;
REVOKE ALL ON FUNCTION hold_open_edition FROM PUBLIC;
GRANT EXECUTE ON FUNCTION hold_open_edition TO sf_collector, sf_curator;
