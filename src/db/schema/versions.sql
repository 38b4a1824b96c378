-- What is kept beside `versions` to find and choose among them. See catalogue/standing.h.

-- Derived. Only for an item that is dated by another version than it shows, or is to be withdrawn.
CREATE TABLE standings (
  item INTEGER PRIMARY KEY,
  dated_by INTEGER,           -- version
  withdraws_at INTEGER
);
CREATE INDEX standings_by_withdrawal ON standings (withdraws_at) WHERE withdraws_at IS NOT NULL;

-- Versions that a feed or a load went back to. Each counts as having arrived just after another.
CREATE TABLE restatements (
  serial INTEGER PRIMARY KEY AUTOINCREMENT,
  version INTEGER NOT NULL UNIQUE,
  follows INTEGER NOT NULL
);

-- Hashes from the leads of stories that have several versions, to know a reprint of an earlier one.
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
