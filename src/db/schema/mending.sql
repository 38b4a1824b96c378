-- See catalogue/name-rules.h.
CREATE TABLE name_rules (
  rule INTEGER PRIMARY KEY AUTOINCREMENT,
  facet INTEGER NOT NULL,
  form TEXT NOT NULL,         -- what the spellings of `name` have in common
  name TEXT NOT NULL,         -- a tag's key
  target TEXT,                -- the key that takes its place, or NULL for none
  at INTEGER NOT NULL,
  UNIQUE (facet, form)
);

-- The items that a rule has ever applied to, so that taking it back reads no others. A negative
-- `rule` is minus the tag of a category that the item has lost; see ingest/filing/retraction.h.
CREATE TABLE ruled_items (
  rule INTEGER NOT NULL,
  item INTEGER NOT NULL,
  PRIMARY KEY (rule, item)
) WITHOUT ROWID;
CREATE INDEX ruled_items_by_item ON ruled_items (item);

CREATE TRIGGER ruled_items_follow_rules AFTER DELETE ON name_rules BEGIN
  DELETE FROM ruled_items WHERE rule = old.rule;
END;

-- See catalogue/bulk-changes.h.
CREATE TABLE bulk_changes (
  change INTEGER PRIMARY KEY AUTOINCREMENT,
  at INTEGER NOT NULL,
  command TEXT NOT NULL,
  query_hash INTEGER NOT NULL,
  query TEXT,                 -- these two may quote an item, so a purge empties them
  assignments TEXT
);

CREATE TABLE bulk_steps (
  change INTEGER NOT NULL,
  item INTEGER NOT NULL,
  field TEXT NOT NULL,        -- of a correction, or 'connector' or 'trash'
  was TEXT,
  became TEXT,
  PRIMARY KEY (change, item, field)
) WITHOUT ROWID;
CREATE INDEX bulk_steps_by_item ON bulk_steps (item);

CREATE TRIGGER bulk_changes_follow_steps AFTER DELETE ON bulk_steps
WHEN NOT EXISTS (SELECT 1 FROM bulk_steps WHERE change = old.change)
BEGIN
  DELETE FROM bulk_changes WHERE change = old.change;
END;

CREATE TRIGGER bulk_steps_follow_trash AFTER DELETE ON holds
WHEN old.state = 1 AND EXISTS (SELECT 1 FROM items WHERE item = old.item)
BEGIN
  DELETE FROM bulk_steps WHERE item = old.item AND field = 'trash';
END;

CREATE TRIGGER mending_follows_items AFTER DELETE ON items BEGIN
  DELETE FROM ruled_items WHERE item = old.item;
  UPDATE bulk_changes SET query = NULL, assignments = NULL
  WHERE query IS NOT NULL AND change IN (SELECT change FROM bulk_steps WHERE item = old.item);
  DELETE FROM bulk_steps WHERE item = old.item;
END;
