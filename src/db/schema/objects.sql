-- Blobs on S3. No name is used twice, so removing an object never races with adding one.
CREATE TABLE objects (
  blob INTEGER PRIMARY KEY,
  url TEXT NOT NULL UNIQUE,
  size INTEGER NOT NULL,
  sums BLOB NOT NULL          -- XXH3 of each MiB, 8 bytes little-endian, to verify range reads
);

-- Objects whose rows are gone and that are still to be removed.
CREATE TABLE doomed_objects (url TEXT PRIMARY KEY) WITHOUT ROWID;
