-- Files dropped lately, so that those with one stem find each other, in any order and process.
CREATE TABLE drops (
  stem INTEGER NOT NULL,    -- hashes, of the path without and with its ending
  name INTEGER NOT NULL,
  at INTEGER NOT NULL,
  item INTEGER NOT NULL,    -- 0 for a sidecar or subtitles that have found their files
  version INTEGER NOT NULL,
  is_new INTEGER NOT NULL,  -- the item was made by this drop
  story BLOB                -- packed; only of a sidecar or subtitles
);
CREATE INDEX drops_by_stem ON drops (stem);
CREATE INDEX drops_by_item ON drops (item);

CREATE TRIGGER forget_drops AFTER DELETE ON items BEGIN
  DELETE FROM drops WHERE stem IN (SELECT stem FROM drops WHERE item = old.item);
END;
