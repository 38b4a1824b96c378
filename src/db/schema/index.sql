-- The word index, all of it derived. See index/words/segment.h.

CREATE TABLE index_segments (
  segment INTEGER PRIMARY KEY,
  bytes INTEGER NOT NULL,       -- as first written; decides with which others it is merged
  merging_into INTEGER,
  retired INTEGER NOT NULL DEFAULT 0, -- by `reindex`: still read, never merged, dropped at its end
  base INTEGER NOT NULL,        -- no item in it is lower
  items BLOB NOT NULL           -- a Roaring bitmap of the items that may have terms in it
);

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

-- For a name's spellings in the other language.
CREATE INDEX spellings_by_tag ON spellings (tag);

-- For `event:`. The word index leads to all other events.
CREATE INDEX named_events ON events (name) WHERE named;

-- See index/values.h.
CREATE TABLE item_values (
  item INTEGER NOT NULL,
  field TEXT NOT NULL,
  folded TEXT NOT NULL,
  retired INTEGER NOT NULL DEFAULT 0, -- by `reindex`, until it has added the value again
  PRIMARY KEY (item, field, folded)
) WITHOUT ROWID;
