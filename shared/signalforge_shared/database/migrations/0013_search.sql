-- Each story of an edition as every page shows it. Where the brief carried it, the brief's word holds.
CREATE VIEW shown_stories AS
SELECT es.edition_id, es.story_id, es.rank, es.url, es.items, bs.story_id IS NOT NULL AS in_brief,
       coalesce(bs.content ->> 'title', es.title) AS title,
       coalesce(bs.content ->> 'change_type', es.change_type) AS change_type,
       coalesce((bs.content -> 'publishers')::integer, greatest(es.publishers, 1)) AS publishers,
       CASE WHEN bs.story_id IS NULL THEN es.held_back END AS held_back
FROM edition_stories es LEFT JOIN brief_stories bs USING (edition_id, story_id);
GRANT SELECT ON shown_stories TO sf_reader;

-- Search uses the text search and trigrams of Postgres. Its tables can be made again from other rows.
CREATE EXTENSION IF NOT EXISTS pg_trgm;

-- Dropping these drops their indexes too.
ALTER TABLE edition_stories DROP COLUMN terms;
ALTER TABLE brief_stories DROP COLUMN terms;

-- Text without accents and wide forms, and with each Chinese character as a word of its own.
CREATE FUNCTION search_folded(said text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN octet_length(said) = length(said) THEN said ELSE regexp_replace(
        normalize(regexp_replace(normalize(said, NFKD), '[\u0300-\u036f]', '', 'g'), NFC),
        '[\u3400-\u9fff]', ' \& ', 'g'
    ) END
$$;

-- Punctuation only parts words. Postgres's parser would take "Node.js" for a host, and the "-4"
-- of "GPT-4" for a negative number. The signs that end a name, as in C++ and F#, are spelt out.
CREATE FUNCTION search_spaced(said text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT regexp_replace(
        regexp_replace(replace(search_folded(said), '++', 'plusplus '), '\m([[:alpha:]])#', '\1sharp ', 'g'),
        '[[:punct:]]', ' ', 'g'
    )
$$;

-- Each compound as one word: "Wi-Fi" gives "WiFi", and "U.S." gives "US".
CREATE FUNCTION search_joined(said text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce(string_agg(regexp_replace(found[1], '[^[:alnum:]]', '', 'g'), ' '), '')
    FROM regexp_matches(
        search_folded(said), '\m[[:alpha:]][[:alnum:]]*(?:[-\u2010.&][[:alnum:]]+)+', 'g'
    ) found
$$;

-- Stems, and short words in capitals as they stand, so that "WHO" is not lost with "who".
CREATE FUNCTION search_lexemes(said text) RETURNS tsvector LANGUAGE sql IMMUTABLE AS $$
    SELECT to_tsvector('english', plain) || (
        SELECT coalesce(string_agg(DISTINCT found[1] || ':1', ' '), '')::tsvector
        FROM regexp_matches(plain, '\m[A-Z]{2,5}\M', 'g') found
    )
    FROM (SELECT search_spaced(said) || ' ' || search_joined(said) OFFSET 0) words (plain)
$$;

-- The title's lexemes have weight A. The rest is cut, since a tsvector must stay under 1 MB.
CREATE FUNCTION search_vector(title text, rest text) RETURNS tsvector LANGUAGE sql IMMUTABLE AS $$
    SELECT setweight(search_lexemes(left(title, 1000)), 'A') || search_lexemes(left(rest, 50000))
$$;

-- What a story is found by in an edition: once by the words of its items, and once more by those
-- of the brief if that carried it. A public reader searches only the latter.
CREATE TABLE search_documents (
    edition_id bigint NOT NULL REFERENCES briefs ON DELETE CASCADE,
    story_id text NOT NULL,  -- the survivor at that time
    published boolean NOT NULL,
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    lexemes tsvector NOT NULL,
    PRIMARY KEY (edition_id, story_id, published)
);

-- The words that a misspelt or unfinished one may have meant.
CREATE TABLE search_words (
    lineage text NOT NULL REFERENCES lineages ON DELETE CASCADE,
    word text COLLATE "C" NOT NULL,
    PRIMARY KEY (lineage, word)
);

-- Makes a published edition searchable. An item is found by its headline, and the first three
-- that a story gained by their openings too.
CREATE FUNCTION index_for_search(edition bigint) RETURNS void LANGUAGE sql AS $$
    WITH gained AS (
        SELECT s.survivor_id, v.title, left(v.text, 300) AS opening,
               row_number() OVER (PARTITION BY s.survivor_id ORDER BY l.id) AS place
        FROM story_entries l JOIN stories s ON s.id = l.story_id
        JOIN item_versions v USING (item_id, version)
        WHERE l.edition_id = edition
    ), worded AS (
        SELECT survivor_id, concat_ws(
            ' ', string_agg(DISTINCT title, ' '), string_agg(opening, ' ') FILTER (WHERE place <= 3)
        ) AS rest
        FROM gained GROUP BY survivor_id
    ), documents AS (
        SELECT es.story_id, false AS published, es.lineage, es.title, coalesce(w.rest, '') AS rest
        FROM edition_stories es JOIN stories s ON s.id = es.story_id
        LEFT JOIN worded w USING (survivor_id)
        WHERE es.edition_id = edition
        UNION ALL
        SELECT story_id, true, lineage, content ->> 'title', (
            SELECT coalesce(string_agg(said #>> '{}', ' '), '') FROM jsonb_array_elements(
                jsonb_path_query_array(content, '$.claims[*].text')
                || jsonb_path_query_array(content, '$.sources[*].title')
                || jsonb_path_query_array(content, '$ ? (@.analysis_kind == "analysis").analysis')
            ) said
        )
        FROM brief_stories WHERE edition_id = edition
    ), stored AS (
        INSERT INTO search_documents
        SELECT edition, story_id, published, lineage, search_vector(title, rest) FROM documents
    )
    INSERT INTO search_words
    SELECT DISTINCT lineage, word
    FROM documents, unnest(tsvector_to_array(
        to_tsvector('simple', search_spaced(left(title || ' ' || rest, 50000)))
    )) word
    WHERE length(word) BETWEEN 4 AND 30 AND word !~ '[0-9]'
    ON CONFLICT DO NOTHING
$$;

SELECT index_for_search(edition_id) FROM briefs ORDER BY edition_id;

CREATE INDEX search_documents_by_lexeme ON search_documents USING gin (lexemes)
    WITH (fastupdate = off);
CREATE INDEX search_documents_in_order ON search_documents (lineage, published, edition_id, story_id);
CREATE INDEX search_words_by_trigram ON search_words USING gin (word gin_trgm_ops)
    WITH (fastupdate = off);
ANALYZE search_documents, search_words;

GRANT INSERT ON search_documents, search_words TO sf_validator;
GRANT SELECT ON search_documents, search_words TO sf_reader;
