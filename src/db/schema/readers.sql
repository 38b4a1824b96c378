-- What each user keeps and has read. The column `reader` is a user's name; see users/users.h.

CREATE TABLE favourites (
  favourite INTEGER PRIMARY KEY,
  reader TEXT NOT NULL,
  item INTEGER NOT NULL,
  at INTEGER NOT NULL,
  name TEXT,                  -- in favourites/, if that is not the item's own
  target TEXT,                -- of a symbolic link
  UNIQUE (reader, name)
);
CREATE INDEX favourites_by_item ON favourites (item);

CREATE TABLE keywords (
  keyword INTEGER PRIMARY KEY AUTOINCREMENT,
  reader TEXT NOT NULL,
  query TEXT NOT NULL,
  UNIQUE (reader, query)
);

CREATE TABLE readings (
  reading INTEGER PRIMARY KEY,
  reader TEXT NOT NULL,
  item INTEGER NOT NULL,
  at INTEGER NOT NULL,
  UNIQUE (item, reader)
);
CREATE INDEX readings_by_reader ON readings (reader);

CREATE TABLE habits (
  reader TEXT PRIMARY KEY,
  off INTEGER NOT NULL,
  since INTEGER NOT NULL      -- microseconds; what was opened before is not remembered any more
) WITHOUT ROWID;

-- Opens and search hits of pictures, of all users together.
CREATE TABLE picture_interest (
  item INTEGER NOT NULL,
  day INTEGER NOT NULL,       -- since 1970
  points INTEGER NOT NULL,
  PRIMARY KEY (item, day)
) WITHOUT ROWID;
CREATE INDEX picture_interest_by_day ON picture_interest (day);

CREATE TRIGGER readers_follow_items AFTER DELETE ON items BEGIN
  DELETE FROM favourites WHERE item = old.item;
  DELETE FROM readings WHERE item = old.item;
  DELETE FROM picture_interest WHERE item = old.item;
END;
