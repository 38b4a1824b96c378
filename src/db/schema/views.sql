-- Views for analysts, documented in docs/reference/reports.md. They need nothing but SQLite itself, and they
-- leave out hidden items.

CREATE VIEW news_items AS
SELECT item, v.ref, title, json_extract('["text","image","audio","video"]', '$[' || type || ']') AS type,
  iif(i.day, printf('%04d-%02d-%02d', i.day / 10000, i.day / 100 % 100, i.day % 100), NULL) AS day,
  v.source, i.stars, copies, tone, event, datetime(i.arrived, 'unixepoch') AS arrived
FROM items i JOIN corrected_versions v USING (item, version) WHERE i.state = 0;

CREATE VIEW news_copies AS
SELECT item, ref, source,
  iif(day, printf('%04d-%02d-%02d', day / 10000, day / 100 % 100, day % 100), NULL) AS day,
  datetime(arrived, 'unixepoch') AS arrived
FROM corrected_versions WHERE state = 0 AND NOT is_shown;

CREATE VIEW news_events AS
SELECT event, name, items, sources, stars,
  iif(began, printf('%04d-%02d-%02d', began / 10000, began / 100 % 100, began % 100), NULL) AS began
FROM events WHERE items > 0;

-- SQL cannot read a byte's value, and `items.tags` is a row of LEB128 numbers.
CREATE TABLE byte_values (byte BLOB PRIMARY KEY, low INTEGER, goes_on INTEGER) WITHOUT ROWID;
WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < 31),
  runs (first, bytes) AS (VALUES
    (0, X'000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f'),
    (32, X'202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f'),
    (64, X'404142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f'),
    (96, X'606162636465666768696a6b6c6d6e6f707172737475767778797a7b7c7d7e7f'),
    (128, X'808182838485868788898a8b8c8d8e8f909192939495969798999a9b9c9d9e9f'),
    (160, X'a0a1a2a3a4a5a6a7a8a9aaabacadaeafb0b1b2b3b4b5b6b7b8b9babbbcbdbebf'),
    (192, X'c0c1c2c3c4c5c6c7c8c9cacbcccdcecfd0d1d2d3d4d5d6d7d8d9dadbdcdddedf'),
    (224, X'e0e1e2e3e4e5e6e7e8e9eaebecedeeeff0f1f2f3f4f5f6f7f8f9fafbfcfdfeff'))
INSERT INTO byte_values
SELECT substr(bytes, n + 1, 1), (first + n) & 127, first > 127 FROM runs, numbers;

-- Filled from the field table, whenever a store is made or upgraded.
CREATE TABLE dimensions (
  of_facet INTEGER NOT NULL,
  name TEXT NOT NULL,
  level INTEGER NOT NULL,
  PRIMARY KEY (of_facet, name)
) WITHOUT ROWID;

CREATE VIEW news_values AS
SELECT item, name AS dimension,
  CASE WHEN facet = 1 THEN replace(t.key, '/', '-') ELSE t.key END AS value
FROM items i
  CROSS JOIN json_each('[0' || replace(hex(zeroblob(length(i.tags) - 1)), '00', ',0') || ']') at
  CROSS JOIN byte_values a ON a.byte = substr(i.tags, at.key + 1, 1)
    AND (at.key = 0 OR substr(i.tags, at.key, 1) < X'80')
  LEFT JOIN byte_values b ON a.goes_on AND b.byte = substr(i.tags, at.key + 2, 1)
  LEFT JOIN byte_values c ON b.goes_on AND c.byte = substr(i.tags, at.key + 3, 1)
  LEFT JOIN byte_values d ON c.goes_on AND d.byte = substr(i.tags, at.key + 4, 1)
  CROSS JOIN tags t ON t.tag = a.low + (ifnull(b.low, 0) << 7) + (ifnull(c.low, 0) << 14)
    + (ifnull(d.low, 0) << 21)
  CROSS JOIN dimensions ON facet = of_facet AND (
    level IN (0, 1 + length(t.key) - length(replace(t.key, '/', '')))
    OR name = 'city' AND t.key IN cities)
WHERE i.state = 0 AND (facet != 1 OR t.key != 'undated');
