-- A target is sent what is published after it was first configured.
CREATE TABLE targets (
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    id text NOT NULL,
    since timestamptz NOT NULL,
    PRIMARY KEY (lineage, id)
);

-- One part of one message to one target.
CREATE TABLE deliveries (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    target_id text NOT NULL,
    target text NOT NULL,   -- its name
    message text NOT NULL,  -- what it tells, such as brief:12
    part integer NOT NULL,
    content jsonb NOT NULL,
    state text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'sent', 'failed')),
    attempts integer NOT NULL DEFAULT 0,
    next_try_at timestamptz NOT NULL DEFAULT now(),
    error text,
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (lineage, target_id, message, part)
);
CREATE INDEX deliveries_pending ON deliveries (target_id, id) WHERE state = 'pending';

-- All that the notifier may know beyond the briefs.
CREATE VIEW alarms AS
SELECT lineage, 'edition:' || id AS message, 'edition' AS kind, date::text AS subject,
       failure AS cause, close_requested_at AS since
FROM editions WHERE state = 'failed'
UNION ALL
SELECT lineage, concat('source:', id, ':', extract(epoch FROM last_success_at)), 'source',
       coalesce(title, name), error, last_try_at
FROM sources
WHERE active AND NOT disabled AND failures >= 6
  AND coalesce(last_success_at, '-infinity') < now() - interval '1 day';

GRANT SELECT ON lineages, briefs, alarms TO sf_notifier;
GRANT SELECT, INSERT, UPDATE ON targets, deliveries TO sf_notifier;
GRANT SELECT, INSERT, UPDATE, DELETE ON outbox, parked_events, heartbeats TO sf_notifier;
