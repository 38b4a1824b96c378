-- Feeds and watched folders. All of it is truth: reindexing leaves it alone.
CREATE TABLE feeds (
  feed INTEGER PRIMARY KEY AUTOINCREMENT,
  origin TEXT NOT NULL UNIQUE,         -- the address as it was added
  url TEXT NOT NULL,                   -- the same after permanent redirects
  login TEXT,                          -- "user:password", percent-encoded; in neither address
  name TEXT,
  folder TEXT,                         -- its place in an OPML outline
  schedule TEXT,
  by_owner INTEGER NOT NULL,
  wants_pages INTEGER NOT NULL,
  wants_enclosures INTEGER NOT NULL,
  etag TEXT,
  modified TEXT,
  due INTEGER NOT NULL DEFAULT 0,      -- Unix times, or 0
  not_before INTEGER NOT NULL DEFAULT 0,
  answered INTEGER NOT NULL DEFAULT 0,
  had_news INTEGER NOT NULL DEFAULT 0,
  failures INTEGER NOT NULL DEFAULT 0, -- in a row
  is_gone INTEGER NOT NULL DEFAULT 0,
  entries INTEGER NOT NULL DEFAULT 0,
  problem TEXT,
  zone TEXT                            -- the publisher's, as the user named it
);
CREATE INDEX feeds_by_due ON feeds (due);

-- Hashes alone, which outlive the feed and the item: so a purged entry stays away.
CREATE TABLE feed_entries (
  entry INTEGER NOT NULL,
  wording INTEGER NOT NULL,
  item INTEGER NOT NULL,
  PRIMARY KEY (entry, wording)
) WITHOUT ROWID;

-- Enclosures and article pages that are still to be fetched.
CREATE TABLE feed_links (
  link INTEGER PRIMARY KEY,            -- a hash of the address
  feed INTEGER NOT NULL,
  item INTEGER NOT NULL,
  version INTEGER NOT NULL,
  url TEXT NOT NULL,
  is_page INTEGER NOT NULL,
  due INTEGER NOT NULL,
  failures INTEGER NOT NULL
);
CREATE INDEX feed_links_by_feed ON feed_links (feed);
CREATE INDEX feed_links_by_item ON feed_links (item);
CREATE TABLE fetched_links (link INTEGER PRIMARY KEY);

CREATE TRIGGER forget_feed_links AFTER DELETE ON items BEGIN
  DELETE FROM feed_links WHERE item = old.item;
END;

CREATE TABLE watched_files (
  folder TEXT NOT NULL,
  path TEXT NOT NULL,
  stamp TEXT NOT NULL,                 -- its size and times when it was read
  at INTEGER NOT NULL,
  problem TEXT,
  PRIMARY KEY (folder, path)
) WITHOUT ROWID;
