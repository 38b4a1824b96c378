-- The migration from format 1 to format 2, in one transaction. It must leave the tables that the
-- other scripts here make. Work that needs C is a pass in ingest/upkeep/upgrade.c.

-- Versions and holds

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

CREATE TABLE revised_texts (version INTEGER PRIMARY KEY, hash INTEGER NOT NULL);
CREATE INDEX revised_texts_by_hash ON revised_texts (hash);

CREATE TRIGGER standings_follow_items AFTER DELETE ON items BEGIN
  DELETE FROM standings WHERE item = old.item;
END;

CREATE TRIGGER notes_follow_versions AFTER DELETE ON versions BEGIN
  DELETE FROM restatements WHERE version = old.version;
  DELETE FROM revised_texts WHERE version = old.version;
END;

-- Fields and facets

-- Indexes

-- Events

DROP INDEX items_by_event;
CREATE INDEX items_by_event ON items (event, state);
ALTER TABLE events ADD COLUMN leader INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD COLUMN tally BLOB;
ALTER TABLE event_keys ADD COLUMN stated INTEGER NOT NULL DEFAULT 0;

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

-- Sources and loads

-- Blobs and checksums
CREATE TABLE checksums (
  tbl INTEGER NOT NULL,
  key INTEGER NOT NULL,
  sum INTEGER NOT NULL,
  PRIMARY KEY (tbl, key)
) WITHOUT ROWID;
