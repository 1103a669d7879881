-- One fresh context: a page for the curator, or a draft for the editor.
CREATE TABLE model_runs (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    edition_id bigint NOT NULL REFERENCES editions ON DELETE CASCADE,
    stage text NOT NULL,
    model text NOT NULL,
    tools text[] NOT NULL,           -- as they were offered
    tools_allowed boolean NOT NULL,  -- whether those are all on the stage's list
    started_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

CREATE TABLE model_calls (
    run_id bigint NOT NULL REFERENCES model_runs ON DELETE CASCADE,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    stage text NOT NULL,
    model text NOT NULL,
    day date NOT NULL,  -- local, by the lineage's clock: the day whose budget paid
    input_tokens integer NOT NULL,
    cache_write_tokens integer NOT NULL,
    cache_read_tokens integer NOT NULL,
    output_tokens integer NOT NULL,
    usd double precision NOT NULL,
    stop_reason text,
    called_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX model_calls_by_day ON model_calls (lineage, day);
CREATE INDEX model_calls_by_run ON model_calls (run_id);

GRANT SELECT, INSERT ON model_runs, model_calls TO sf_curator, sf_editor;
GRANT SELECT ON model_runs, model_calls TO sf_reader;
