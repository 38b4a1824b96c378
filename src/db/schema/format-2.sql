-- The migration from format 1 to format 2, in one transaction. It must leave the tables that the
-- other scripts here make. Work that needs C is a pass in ingest/upkeep/upgrade.c.

-- Versions and holds

DROP INDEX versions_by_original;
CREATE INDEX versions_by_original ON versions (original, ref);

CREATE TABLE standings (
  item INTEGER PRIMARY KEY,
  dated_by INTEGER,
  withdraws_at INTEGER
);
CREATE INDEX standings_by_withdrawal ON standings (withdraws_at) WHERE withdraws_at IS NOT NULL;

CREATE TABLE restatements (
  serial INTEGER PRIMARY KEY AUTOINCREMENT,
  version INTEGER NOT NULL UNIQUE,
  follows INTEGER NOT NULL
);

CREATE TABLE revised_texts (
  hash INTEGER NOT NULL,
  version INTEGER NOT NULL,
  PRIMARY KEY (hash, version)
) WITHOUT ROWID;
CREATE INDEX revised_texts_by_version ON revised_texts (version);

CREATE TRIGGER standings_follow_items AFTER DELETE ON items BEGIN
  DELETE FROM standings WHERE item = old.item;
END;

CREATE TRIGGER notes_follow_versions AFTER DELETE ON versions BEGIN
  DELETE FROM restatements WHERE version = old.version;
  DELETE FROM revised_texts WHERE version = old.version;
END;

-- Fields and facets

ALTER TABLE versions ADD COLUMN dropped_as TEXT;
ALTER TABLE items ADD COLUMN tones BLOB;

CREATE TABLE item_values (
  item INTEGER NOT NULL,
  field TEXT NOT NULL,
  folded TEXT NOT NULL,
  retired INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (item, field, folded)
) WITHOUT ROWID;

-- Indexes

DELETE FROM index_segments;
DROP TABLE index_blocks;
CREATE TABLE index_blocks (
  block INTEGER PRIMARY KEY,
  segment INTEGER NOT NULL,
  last_key INTEGER,             -- NULL in a row that is only a piece of marks
  checksum INTEGER NOT NULL,    -- XXH3 of `data`
  marks_checksum INTEGER NOT NULL,
  data BLOB NOT NULL,
  marks BLOB NOT NULL           -- last, so that a search for words does not read its pages
);
CREATE UNIQUE INDEX index_blocks_by_key ON index_blocks (segment, last_key);
CREATE INDEX spellings_by_tag ON spellings (tag);

-- Events

DROP INDEX items_by_event;
CREATE INDEX items_by_event ON items (event, state);
ALTER TABLE events ADD COLUMN leader INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD COLUMN tally BLOB;
ALTER TABLE events ADD COLUMN story INTEGER;
ALTER TABLE event_keys ADD COLUMN stated INTEGER NOT NULL DEFAULT 0;

CREATE TABLE stories (
  story INTEGER PRIMARY KEY AUTOINCREMENT,
  merged_into INTEGER,
  name TEXT NOT NULL DEFAULT '',
  named INTEGER NOT NULL DEFAULT 0,
  pinned INTEGER NOT NULL DEFAULT 0,
  listed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX story_events ON events (story) WHERE story IS NOT NULL;
CREATE INDEX story_events_by_day ON events (story, began) WHERE story IS NOT NULL;
CREATE INDEX story_events_by_size ON events (story, items DESC) WHERE story IS NOT NULL;

CREATE TABLE event_claims (
  item INTEGER NOT NULL,
  key TEXT NOT NULL,
  name TEXT,
  event INTEGER NOT NULL,
  PRIMARY KEY (item, key)
) WITHOUT ROWID;
CREATE INDEX event_claims_by_event ON event_claims (event, name);
CREATE INDEX event_claims_by_key ON event_claims (key);

CREATE TRIGGER event_claims_follow_items AFTER DELETE ON items
BEGIN
  DELETE FROM event_claims WHERE item = old.item;
END;

CREATE TRIGGER event_keys_follow_claims AFTER DELETE ON event_claims
WHEN NOT EXISTS (SELECT 1 FROM event_claims WHERE key = old.key)
BEGIN
  DELETE FROM event_keys WHERE key = old.key AND stated;
END;

-- Users and subscriptions

ALTER TABLE subscriptions ADD COLUMN per_event INTEGER NOT NULL DEFAULT 0;
ALTER TABLE subscriptions ADD COLUMN min_mentions INTEGER NOT NULL DEFAULT 0;

ALTER TABLE tokens ADD COLUMN subscription INTEGER;
CREATE TRIGGER subscriptions_take_their_keys AFTER DELETE ON subscriptions BEGIN
  DELETE FROM tokens WHERE subscription = old.subscription;
END;

CREATE TABLE removed_accounts (name TEXT PRIMARY KEY COLLATE NOCASE) WITHOUT ROWID;

-- Drops and bulk mending

CREATE TABLE recent_files (
  stem INTEGER NOT NULL,
  name INTEGER NOT NULL,
  at INTEGER NOT NULL,
  item INTEGER NOT NULL,
  version INTEGER NOT NULL,
  is_new INTEGER NOT NULL,
  story BLOB
);
CREATE INDEX recent_files_by_stem ON recent_files (stem);
CREATE INDEX recent_files_by_item ON recent_files (item);

CREATE TRIGGER recent_files_follow_items AFTER DELETE ON items BEGIN
  DELETE FROM recent_files WHERE stem IN (SELECT stem FROM recent_files WHERE item = old.item);
END;

INSERT INTO recent_files SELECT * FROM drops ORDER BY rowid;
DROP TRIGGER forget_drops;
DROP TABLE drops;

CREATE TABLE drops (
  number INTEGER PRIMARY KEY AUTOINCREMENT,
  began INTEGER NOT NULL UNIQUE,
  way TEXT NOT NULL
);

CREATE TABLE dropped_versions (version INTEGER PRIMARY KEY, number INTEGER NOT NULL);
CREATE INDEX dropped_versions_by_drop ON dropped_versions (number);

CREATE TRIGGER dropped_versions_follow_versions AFTER DELETE ON versions BEGIN
  DELETE FROM dropped_versions WHERE version = old.version;
END;

CREATE TRIGGER drops_follow_versions AFTER DELETE ON dropped_versions
WHEN NOT EXISTS (SELECT 1 FROM dropped_versions WHERE number = old.number)
BEGIN
  DELETE FROM drops WHERE number = old.number;
END;

CREATE TABLE name_rules (
  rule INTEGER PRIMARY KEY AUTOINCREMENT,
  facet INTEGER NOT NULL,
  form TEXT NOT NULL,
  name TEXT NOT NULL,
  target TEXT,
  at INTEGER NOT NULL,
  UNIQUE (facet, form)
);

CREATE TABLE ruled_items (
  rule INTEGER NOT NULL,
  item INTEGER NOT NULL,
  PRIMARY KEY (rule, item)
) WITHOUT ROWID;
CREATE INDEX ruled_items_by_item ON ruled_items (item);

CREATE TRIGGER ruled_items_follow_rules AFTER DELETE ON name_rules BEGIN
  DELETE FROM ruled_items WHERE rule = old.rule;
END;

CREATE TABLE bulk_changes (
  change INTEGER PRIMARY KEY AUTOINCREMENT,
  at INTEGER NOT NULL,
  command TEXT NOT NULL,
  query_hash INTEGER NOT NULL,
  query TEXT,
  assignments TEXT
);

CREATE TABLE bulk_steps (
  change INTEGER NOT NULL,
  item INTEGER NOT NULL,
  field TEXT NOT NULL,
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

-- Hiding

DROP INDEX versions_by_key;
CREATE INDEX versions_by_key ON versions (ref, scope) WHERE scope IS NOT NULL;
CREATE INDEX prints_by_label ON prints (label) WHERE label != 0;
ALTER TABLE prints ADD COLUMN chinese INTEGER NOT NULL DEFAULT 0;
ALTER TABLE prints ADD COLUMN source INTEGER NOT NULL DEFAULT 0;
ALTER TABLE prints ADD COLUMN timeless INTEGER NOT NULL DEFAULT 0;

CREATE TABLE enclosures (
  container BLOB NOT NULL,
  version INTEGER NOT NULL DEFAULT 0,
  ref TEXT NOT NULL DEFAULT '',
  scope TEXT COLLATE NOCASE,
  until INTEGER NOT NULL DEFAULT 0,
  quoter INTEGER,
  is_stand_in INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (container, version, ref)
) WITHOUT ROWID;
CREATE INDEX enclosures_by_version ON enclosures (version);
CREATE INDEX enclosures_by_ref ON enclosures (ref);
CREATE INDEX enclosures_by_quoter ON enclosures (quoter) WHERE quoter IS NOT NULL;

CREATE TRIGGER enclosures_follow_blobs AFTER DELETE ON blobs BEGIN
  DELETE FROM enclosures WHERE container = old.hash;
END;

CREATE TRIGGER enclosures_follow_versions AFTER DELETE ON versions BEGIN
  DELETE FROM enclosures WHERE version = old.version;
END;

-- Sources and loads
ALTER TABLE feeds ADD COLUMN zone TEXT;

ALTER TABLE refused_rows ADD COLUMN ref TEXT;
ALTER TABLE refused_rows ADD COLUMN source TEXT COLLATE NOCASE;
ALTER TABLE refused_rows ADD COLUMN title TEXT;
UPDATE refused_rows SET ref = substr(cause, 10, instr(cause, '" comes again on line') - 10)
WHERE cause GLOB 'The key "*" comes again on line *';
-- Of a purged row only the key is left. A row that was refused for repeating it goes now.
DELETE FROM refused_rows WHERE ref IN
  (SELECT key FROM loaded_rows WHERE version NOT IN (SELECT version FROM versions));
CREATE INDEX refused_rows_by_ref ON refused_rows (ref);
CREATE INDEX refused_rows_by_title ON refused_rows (title);

CREATE VIEW hidden_refused_rows AS
SELECT item, r.rowid AS refusal FROM items i CROSS JOIN versions v USING (item)
  CROSS JOIN refused_rows r ON r.ref = v.ref
WHERE state != 0 AND (r.source IS NULL OR r.source IN (v.source, v.scope))
UNION ALL
SELECT item, r.rowid FROM items i CROSS JOIN refused_rows r ON r.title = i.title WHERE state != 0
UNION ALL
SELECT item, r.rowid FROM items i CROSS JOIN refused_rows r ON r.title IS NULL
WHERE state != 0 AND length(i.title) > 3 AND instr(r.raw, CAST(i.title AS BLOB));

-- Blobs and checksums
CREATE TABLE checksums (
  tbl INTEGER NOT NULL,
  key INTEGER NOT NULL,
  sum INTEGER NOT NULL,
  PRIMARY KEY (tbl, key)
) WITHOUT ROWID;

-- Speech

CREATE TABLE speech_queue (
  version INTEGER PRIMARY KEY,
  length INTEGER NOT NULL,
  heard INTEGER NOT NULL DEFAULT 0,
  failures INTEGER NOT NULL DEFAULT 0,
  retry_at INTEGER NOT NULL DEFAULT 0,
  failure TEXT
);
CREATE INDEX speech_failures ON speech_queue (retry_at) WHERE failure NOT NULL;

CREATE TABLE speech_segments (
  segment INTEGER PRIMARY KEY,
  version INTEGER NOT NULL,
  start INTEGER NOT NULL,
  finish INTEGER NOT NULL,
  language TEXT,
  text TEXT NOT NULL
);
CREATE INDEX speech_segments_by_version ON speech_segments (version);

CREATE TRIGGER speech_queue_follows_versions AFTER DELETE ON versions BEGIN
  DELETE FROM speech_queue WHERE version = old.version;
END;

CREATE TRIGGER speech_segments_follow_queue AFTER DELETE ON speech_queue BEGIN
  DELETE FROM speech_segments WHERE version = old.version;
END;
