-- The truth is `blobs` (originals), `versions` (which item holds what) and `corrections`.
-- The columns of `items`, the tags and their sets are derived from those.

CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- The key that shuffles row numbers into ids and connectors.
CREATE TABLE identity (shuffle INTEGER NOT NULL);
INSERT INTO identity VALUES (random());

CREATE TABLE blobs (
  blob INTEGER PRIMARY KEY,
  hash BLOB NOT NULL,         -- SHA-256 of the content
  short_hash INTEGER NOT NULL,-- its first bytes: a small index that takes random writes
  size INTEGER NOT NULL,
  location INTEGER NOT NULL,  -- 0 in `data`, as zstd; 1 a file in blobs/; 2 on S3
  data BLOB
);
CREATE INDEX blobs_by_hash ON blobs (short_hash);

-- Blobs whose rows are gone and whose files are still to be removed.
CREATE TABLE doomed_blobs (hash BLOB PRIMARY KEY, location INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE items (
  item INTEGER PRIMARY KEY AUTOINCREMENT,
  type INTEGER NOT NULL,
  state INTEGER NOT NULL,
  day INTEGER NOT NULL,
  moment INTEGER NOT NULL,    -- Unix time of publication, or of arrival if undated
  edits INTEGER NOT NULL,     -- changes of content
  content INTEGER NOT NULL,   -- a hash of the content, to notice them
  arrived INTEGER NOT NULL,
  size INTEGER NOT NULL,
  stars INTEGER NOT NULL,
  own_stars INTEGER NOT NULL, -- the user's or the wire's; 0 leaves them to the event's coverage
  event INTEGER NOT NULL,
  version INTEGER NOT NULL,
  copies INTEGER NOT NULL,
  tone INTEGER NOT NULL,
  title TEXT NOT NULL,
  tags BLOB NOT NULL,         -- varints, ascending, at every level
  tones BLOB                  -- towards its names; see base/tones.h
);
CREATE INDEX items_by_event ON items (event, state);
CREATE INDEX hidden_items ON items (state) WHERE state != 0;

CREATE TABLE versions (
  version INTEGER PRIMARY KEY AUTOINCREMENT,
  item INTEGER NOT NULL,
  original INTEGER NOT NULL,  -- blob
  arrived INTEGER NOT NULL,
  source TEXT COLLATE NOCASE,
  ref TEXT,
  scope TEXT COLLATE NOCASE,  -- the issuer or source whose own id `ref` is, if it is one
  day INTEGER NOT NULL,
  moment INTEGER NOT NULL,
  stars INTEGER NOT NULL,     -- as stated, or 0
  urgency INTEGER NOT NULL,
  dropped_as TEXT             -- its path, which a repair could not read from the original
);
CREATE INDEX versions_by_item ON versions (item);
CREATE INDEX versions_by_key ON versions (ref, scope) WHERE scope IS NOT NULL;
CREATE INDEX versions_by_original ON versions (original, ref);

-- Each version's story, packed and compressed. Apart, so that scans of `versions` stay small.
CREATE TABLE records (version INTEGER PRIMARY KEY, record BLOB NOT NULL);

CREATE TABLE renditions (
  version INTEGER NOT NULL,
  name TEXT NOT NULL,
  blob INTEGER NOT NULL,
  PRIMARY KEY (version, name)
) WITHOUT ROWID;
CREATE INDEX renditions_by_blob ON renditions (blob);

CREATE TABLE corrections (
  item INTEGER NOT NULL,
  field TEXT NOT NULL,
  value TEXT NOT NULL,
  at INTEGER NOT NULL,
  PRIMARY KEY (item, field)
) WITHOUT ROWID;

-- The shown version's story with the corrections applied, for items that have any.
CREATE TABLE corrected_records (item INTEGER PRIMARY KEY, record BLOB NOT NULL);

-- Why an item is hidden. It may have several holds, and shows when none is left.
CREATE TABLE holds (
  item INTEGER NOT NULL,
  state INTEGER NOT NULL,
  at INTEGER NOT NULL,
  until INTEGER,              -- an embargo's end
  reason TEXT,
  PRIMARY KEY (item, state)
) WITHOUT ROWID;
CREATE INDEX holds_by_end ON holds (until) WHERE until IS NOT NULL;

-- Originals that were purged, so that a poll or a repeated load does not bring them back.
CREATE TABLE purged (hash BLOB PRIMARY KEY) WITHOUT ROWID;

-- What an original holds besides its own story; see catalogue/enclosures.h.
CREATE TABLE enclosures (
  container BLOB NOT NULL,    -- the original's SHA-256
  version INTEGER NOT NULL DEFAULT 0, -- a story that was read out of it,
  ref TEXT NOT NULL DEFAULT '', -- or the id of one that it carries, or neither
  scope TEXT COLLATE NOCASE,  -- of the container's own id
  until INTEGER NOT NULL DEFAULT 0, -- the container says that the story is hidden until then
  quoter INTEGER,             -- the container's version, if its own text quotes the story
  is_stand_in INTEGER NOT NULL DEFAULT 0, -- it took the place of one that held a purged story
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

CREATE TABLE events (
  event INTEGER PRIMARY KEY AUTOINCREMENT,
  merged_into INTEGER,
  name TEXT NOT NULL DEFAULT '',
  named INTEGER NOT NULL DEFAULT 0, -- a NewsNaming
  pinned INTEGER NOT NULL DEFAULT 0,-- shaped by a user or a source: never merged by likeness
  tied INTEGER NOT NULL DEFAULT 0,  -- holds items that were said to belong together: never parted
  began INTEGER NOT NULL DEFAULT 0,
  ended INTEGER NOT NULL DEFAULT 0,
  items INTEGER NOT NULL DEFAULT 0, -- visible
  sources INTEGER NOT NULL DEFAULT 0,
  media INTEGER NOT NULL DEFAULT 0, -- how many of the four types
  stars INTEGER NOT NULL DEFAULT 1,
  leader INTEGER NOT NULL DEFAULT 0,-- the item whose headline names it, or 0
  tally BLOB,                       -- its visible items by type, day and source; NULL until counted
  story INTEGER
);
CREATE INDEX events_by_beginning ON events (began) WHERE items > 0;

CREATE TABLE stories (
  story INTEGER PRIMARY KEY AUTOINCREMENT,
  merged_into INTEGER,
  name TEXT NOT NULL DEFAULT '',
  named INTEGER NOT NULL DEFAULT 0, -- by a user
  pinned INTEGER NOT NULL DEFAULT 0,-- shaped by a user: likeness never joins two such
  listed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX story_events ON events (story) WHERE story IS NOT NULL;
CREATE INDEX story_events_by_day ON events (story, began) WHERE story IS NOT NULL;
CREATE INDEX story_events_by_size ON events (story, items DESC) WHERE story IS NOT NULL;

-- Keys that tie items to one event: packages, mails, stated event names.
CREATE TABLE event_keys (
  key TEXT PRIMARY KEY,
  event INTEGER NOT NULL,
  stated INTEGER NOT NULL DEFAULT 0 -- a name that lasts only as long as a claim to it
) WITHOUT ROWID;

-- The names that items state for their events.
CREATE TABLE event_claims (
  item INTEGER NOT NULL,
  key TEXT NOT NULL,
  name TEXT,                  -- NULL once a user has moved the item
  event INTEGER NOT NULL,     -- 0 while the item is hidden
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

CREATE TABLE tags (
  tag INTEGER PRIMARY KEY AUTOINCREMENT,
  facet INTEGER NOT NULL,
  parent INTEGER NOT NULL,
  key TEXT NOT NULL,
  english TEXT,               -- of the last level, where that is not as in the key
  chinese TEXT,
  items INTEGER NOT NULL DEFAULT 0 -- visible
);
CREATE UNIQUE INDEX tags_by_key ON tags (facet, key);
CREATE INDEX tags_by_parent ON tags (facet, parent);

CREATE TABLE spellings (
  folded TEXT NOT NULL,
  tag INTEGER NOT NULL,
  PRIMARY KEY (folded, tag)
) WITHOUT ROWID;

-- A tag's visible items as Roaring bitmaps of 65,536 item numbers each. Tag 0 is every item.
CREATE TABLE tag_sets (
  slot INTEGER PRIMARY KEY,   -- tag << 16 | item >> 16
  bitmap BLOB NOT NULL
);

CREATE TABLE history (
  change INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  item INTEGER NOT NULL,
  state INTEGER NOT NULL,
  event INTEGER NOT NULL,
  copies INTEGER NOT NULL,
  tags BLOB NOT NULL
);
