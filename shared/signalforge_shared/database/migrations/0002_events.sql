-- An event is written here with the change that it announces. Its sender then relays it to NATS.
CREATE TABLE outbox (
    position bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    message_id uuid NOT NULL DEFAULT gen_random_uuid(),
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    service text NOT NULL,
    subject text NOT NULL,
    payload text NOT NULL
);

CREATE FUNCTION wake_relay() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('outbox_' || NEW.service, '');
    RETURN NULL;
END $$;
CREATE TRIGGER wake_relay AFTER INSERT ON outbox FOR EACH ROW EXECUTE FUNCTION wake_relay();

-- Events that a service could not read, or kept failing on.
CREATE TABLE parked_events (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    lineage text REFERENCES lineages ON DELETE CASCADE,  -- null if the payload names none
    service text NOT NULL,
    subject text NOT NULL,
    payload text NOT NULL,
    error text NOT NULL,
    parked_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX parked_once ON parked_events (service, md5(payload));

-- A process writes here only after NATS has confirmed each of its consumers.
CREATE TABLE heartbeats (
    service text NOT NULL,
    instance text NOT NULL,  -- host:pid
    waiting bigint NOT NULL, -- events not yet handled, over all of the service's instances
    seen_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (service, instance)
);

GRANT SELECT, INSERT, UPDATE, DELETE ON outbox, parked_events, heartbeats
    TO sf_collector, sf_curator, sf_editor, sf_validator;
GRANT SELECT ON parked_events, heartbeats TO sf_reader;

ALTER TABLE outbox ENABLE ROW LEVEL SECURITY;
ALTER TABLE parked_events ENABLE ROW LEVEL SECURITY;
ALTER TABLE heartbeats ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_rows ON outbox USING (pg_has_role('sf_' || service, 'member'));
CREATE POLICY own_rows ON parked_events USING (pg_has_role('sf_' || service, 'member'));
CREATE POLICY own_rows ON heartbeats USING (pg_has_role('sf_' || service, 'member'));
CREATE POLICY operator_pages ON parked_events FOR SELECT TO sf_reader USING (true);
CREATE POLICY operator_pages ON heartbeats FOR SELECT TO sf_reader USING (true);
