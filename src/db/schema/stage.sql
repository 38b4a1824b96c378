-- The staging database of one load: a scratch file, attached as `stage`.
PRAGMA stage.page_size = 32768;
PRAGMA stage.journal_mode = OFF;
PRAGMA stage.synchronous = OFF;
PRAGMA stage.secure_delete = OFF;
PRAGMA stage.cache_size = -16384;
PRAGMA main.cache_size = -16384;

CREATE TABLE stage.raw_rows (
  row INTEGER PRIMARY KEY,
  file INTEGER NOT NULL,
  line INTEGER NOT NULL,
  digest INTEGER NOT NULL,
  entry INTEGER,              -- set, and all below empty, if the row was loaded just like this
  fault TEXT,
  id TEXT,
  source TEXT,
  category TEXT,
  places TEXT,                -- JSON lists
  people TEXT,
  text_digest INTEGER
);

-- Apart, so that the joins read little.
CREATE TABLE stage.raw_texts (row INTEGER PRIMARY KEY, story BLOB, raw BLOB NOT NULL);

-- The dimensions. The code '' stands for an empty cell, and '*' for any code that is not listed.
CREATE TABLE stage.codes (
  field TEXT NOT NULL,
  code TEXT NOT NULL COLLATE NOCASE,
  value TEXT NOT NULL,
  PRIMARY KEY (field, code)
) WITHOUT ROWID;

CREATE TABLE stage.clean_rows (
  row INTEGER PRIMARY KEY,
  origin TEXT NOT NULL COLLATE NOCASE,
  source TEXT NOT NULL COLLATE NOCASE,
  key TEXT NOT NULL,
  content INTEGER NOT NULL,
  action INTEGER NOT NULL,    -- NewsRowAction
  version INTEGER,            -- that the key has now
  scope TEXT,                 -- within which the id is the story's own
  category TEXT,
  places TEXT,
  people TEXT
);

CREATE TABLE stage.leaving (entry INTEGER PRIMARY KEY);
