-- What the comparer keeps of each item. It is all derived: `reindex` makes it again.

CREATE TABLE prints (
  item INTEGER PRIMARY KEY,
  label INTEGER NOT NULL,     -- the category that its source or a user gave it, or 0
  by_user INTEGER NOT NULL,
  keys BLOB NOT NULL,         -- hashes that its copies share, 4 bytes each
  topic BLOB NOT NULL,        -- its weightiest terms: 4 bytes each
  chinese INTEGER NOT NULL DEFAULT 0,
  source INTEGER NOT NULL DEFAULT 0,  -- a hash of its name
  timeless INTEGER NOT NULL DEFAULT 0 -- it has no date and tells of no day
);
CREATE INDEX prints_by_label ON prints (label) WHERE label != 0;

CREATE TRIGGER prints_follow_items AFTER DELETE ON items
BEGIN
  DELETE FROM prints WHERE item = old.item;
END;

CREATE TABLE labels (label INTEGER PRIMARY KEY, category TEXT NOT NULL UNIQUE);
