-- Each run of `import`, also those that failed and so changed nothing.
CREATE TABLE loads (
  load INTEGER PRIMARY KEY,
  began INTEGER NOT NULL,
  ended INTEGER NOT NULL,
  mode TEXT NOT NULL,
  source TEXT,
  files TEXT NOT NULL,        -- one a line
  read INTEGER NOT NULL,
  inserted INTEGER NOT NULL,
  updated INTEGER NOT NULL,
  unchanged INTEGER NOT NULL,
  refused INTEGER NOT NULL,
  removed INTEGER NOT NULL,
  failure TEXT
);

-- Each key that a load has brought. An entry outlives its item, so that a deletion stands.
-- Entries are in order of arrival, but each load moves those of its last rows to the end.
CREATE TABLE loaded_rows (
  entry INTEGER PRIMARY KEY,
  origin TEXT NOT NULL COLLATE NOCASE, -- the load's source, else the row's, else ''
  source TEXT NOT NULL COLLATE NOCASE, -- the row's, else the load's, else ''
  key TEXT NOT NULL,          -- the row's id if it has one and a source, else '#' and `content`
  digest INTEGER NOT NULL,    -- of the row's bytes and the rules that they were read by
  content INTEGER NOT NULL,   -- of the cleaned fields
  version INTEGER NOT NULL,
  load INTEGER NOT NULL,      -- the last that filed or removed it
  is_gone INTEGER NOT NULL DEFAULT 0 -- a refresh removed it
);
CREATE UNIQUE INDEX loaded_rows_by_key ON loaded_rows (origin, source, key);
CREATE INDEX loaded_rows_by_digest ON loaded_rows (digest);
CREATE INDEX loaded_rows_by_version ON loaded_rows (version);

CREATE TABLE refused_rows (
  load INTEGER NOT NULL,
  file TEXT NOT NULL,
  line INTEGER NOT NULL,
  cause TEXT NOT NULL,
  raw BLOB NOT NULL,
  ref TEXT,                   -- these three as far as they could be read
  source TEXT COLLATE NOCASE,
  title TEXT
);
CREATE INDEX refused_rows_by_load ON refused_rows (load);
CREATE INDEX refused_rows_by_ref ON refused_rows (ref);
CREATE INDEX refused_rows_by_title ON refused_rows (title);

-- A refused row tells an item's story if it has its key or its headline.
CREATE VIEW hidden_refused_rows AS
SELECT item, r.rowid AS refusal FROM items i CROSS JOIN versions v USING (item)
  CROSS JOIN refused_rows r ON r.ref = v.ref
WHERE state != 0 AND (r.source IS NULL OR r.source IN (v.source, v.scope))
UNION ALL
SELECT item, r.rowid FROM items i CROSS JOIN refused_rows r ON r.title = i.title WHERE state != 0
UNION ALL
SELECT item, r.rowid FROM items i CROSS JOIN refused_rows r ON r.title IS NULL
WHERE state != 0 AND length(i.title) > 3 AND instr(r.raw, CAST(i.title AS BLOB));
