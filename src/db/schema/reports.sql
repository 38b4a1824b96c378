-- What reports read besides the tags' sets.

CREATE INDEX copied_items ON items (item, copies) WHERE copies > 0;

-- Places that the gazetteer knows as cities, at any level: Singapore, China/Beijing.
CREATE TABLE cities (key TEXT PRIMARY KEY) WITHOUT ROWID;

-- A correction of source or date applies to the version that is shown.
CREATE VIEW corrected_versions AS
SELECT v.item, v.version, v.version = i.version AS is_shown, i.state, v.ref, v.arrived,
  nullif(coalesce(s.value, v.source), '') AS source,
  iif(d.value IS NULL, v.day, i.day) AS day,
  iif(d.value IS NULL, v.moment, i.moment) AS moment
FROM items i JOIN versions v USING (item)
  LEFT JOIN corrections s ON s.item = i.item AND s.field = 'source' AND v.version = i.version
  LEFT JOIN corrections d ON d.item = i.item AND d.field = 'date' AND v.version = i.version;
