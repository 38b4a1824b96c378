-- Files dropped lately, so that those with one stem find each other, in any order and process.
CREATE TABLE recent_files (
  stem INTEGER NOT NULL,    -- hashes, of the path without and with its ending
  name INTEGER NOT NULL,
  at INTEGER NOT NULL,
  item INTEGER NOT NULL,    -- 0 for a sidecar or subtitles that have found their files
  version INTEGER NOT NULL,
  is_new INTEGER NOT NULL,  -- the item was made by this file
  story BLOB                -- packed; only of a sidecar or subtitles
);
CREATE INDEX recent_files_by_stem ON recent_files (stem);
CREATE INDEX recent_files_by_item ON recent_files (item);

CREATE TRIGGER recent_files_follow_items AFTER DELETE ON items BEGIN
  DELETE FROM recent_files WHERE stem IN (SELECT stem FROM recent_files WHERE item = old.item);
END;

-- See catalogue/drops.h.
CREATE TABLE drops (
  number INTEGER PRIMARY KEY AUTOINCREMENT,
  began INTEGER NOT NULL UNIQUE, -- Unix time in microseconds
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
