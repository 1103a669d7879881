-- Links to two places in one page may be one item, so items are looked up by their page.
CREATE INDEX items_by_page ON items USING hash (split_part(address, '#', 1));

-- True of an item that was stored under earlier rules for addresses and text, until its source
-- lists it again. Such an item is found by its url, and a difference in its reading is no edit.
ALTER TABLE items ADD COLUMN to_reread boolean NOT NULL DEFAULT true;
ALTER TABLE items ALTER COLUMN to_reread SET DEFAULT false;
CREATE INDEX items_to_reread ON items USING hash (url) WHERE to_reread;

GRANT UPDATE (to_reread) ON items TO sf_collector;
