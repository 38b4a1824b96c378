-- A checksum for each row of the other tables. See db/checksums.h.
CREATE TABLE checksums (
  tbl INTEGER NOT NULL,       -- a hash of the table's name
  key INTEGER NOT NULL,       -- the row's primary key, or a hash of it
  sum INTEGER NOT NULL,
  PRIMARY KEY (tbl, key)
) WITHOUT ROWID;
