-- Filing an item writes to none of these. See users/subscriptions.h and users/routes.h.

CREATE TABLE subscriptions (
  subscription INTEGER PRIMARY KEY AUTOINCREMENT,
  reader TEXT NOT NULL,
  name TEXT NOT NULL,
  query TEXT NOT NULL,
  kind INTEGER NOT NULL,
  fields TEXT,
  template TEXT,
  schedule TEXT,
  by_owner INTEGER NOT NULL,
  after_item INTEGER NOT NULL,    -- the last item, and the last release, before it began
  after_release INTEGER NOT NULL,
  per_event INTEGER NOT NULL DEFAULT 0,
  min_mentions INTEGER NOT NULL DEFAULT 0,
  UNIQUE (reader, name)
);

-- Items that left quarantine or embargo. They are news then, however long ago they were filed.
CREATE TABLE releases (serial INTEGER PRIMARY KEY AUTOINCREMENT, item INTEGER NOT NULL UNIQUE);

CREATE TRIGGER note_release AFTER DELETE ON holds
WHEN old.state IN (2, 3) AND EXISTS (SELECT 1 FROM items WHERE item = old.item)
  AND NOT EXISTS (SELECT 1 FROM history WHERE item = old.item AND state = 0)
BEGIN
  DELETE FROM releases WHERE item = old.item;
  INSERT INTO releases (item) VALUES (old.item);
END;

-- What has been read in a subscription.
CREATE TABLE marks (
  subscription INTEGER NOT NULL,
  dismissed INTEGER NOT NULL,     -- also taken out of its directory
  item INTEGER NOT NULL,
  PRIMARY KEY (subscription, dismissed, item)
) WITHOUT ROWID;
CREATE INDEX marks_by_item ON marks (item);

CREATE TABLE routes (
  route INTEGER PRIMARY KEY AUTOINCREMENT,
  subscription INTEGER NOT NULL,
  way INTEGER NOT NULL,
  target TEXT NOT NULL,
  checked INTEGER NOT NULL,       -- the history up to this change has been looked through
  due INTEGER NOT NULL,           -- by its schedule; 0 is at once
  stale INTEGER NOT NULL,         -- above 0, its Atom file is to be written again
  failures INTEGER NOT NULL DEFAULT 0,
  retry_at INTEGER NOT NULL DEFAULT 0,
  problem TEXT,
  delivered_at INTEGER NOT NULL DEFAULT 0,
  UNIQUE (subscription, way)
);

-- One row for each item that a route has taken on, so that it never takes it on again.
CREATE TABLE announcements (
  route INTEGER NOT NULL,
  item INTEGER NOT NULL,
  batch INTEGER NOT NULL,         -- random, and shared by the items of one message; 0 once sent
  PRIMARY KEY (route, item)
) WITHOUT ROWID;
CREATE INDEX announcements_by_item ON announcements (item);
CREATE INDEX unsent_announcements ON announcements (route, item, batch) WHERE batch != 0;

CREATE TRIGGER subscriptions_take_their_rows AFTER DELETE ON subscriptions BEGIN
  DELETE FROM marks WHERE subscription = old.subscription;
  DELETE FROM routes WHERE subscription = old.subscription;
END;

CREATE TRIGGER subscriptions_take_their_keys AFTER DELETE ON subscriptions BEGIN
  DELETE FROM tokens WHERE subscription = old.subscription;
END;

CREATE TRIGGER routes_take_their_rows AFTER DELETE ON routes BEGIN
  DELETE FROM announcements WHERE route = old.route;
END;

-- An Atom file (way 0) must lose an item that is hidden or purged, and regain one that is back.
CREATE TRIGGER outdate_files_on_hold AFTER INSERT ON holds BEGIN
  UPDATE routes SET stale = stale + 1
  WHERE way = 0 AND route IN (SELECT route FROM announcements WHERE item = new.item);
END;

CREATE TRIGGER outdate_files_on_return AFTER DELETE ON holds BEGIN
  UPDATE routes SET stale = stale + 1
  WHERE way = 0 AND route IN (SELECT route FROM announcements WHERE item = old.item);
END;

CREATE TRIGGER subscriptions_follow_items AFTER DELETE ON items BEGIN
  UPDATE routes SET stale = stale + 1
  WHERE way = 0 AND route IN (SELECT route FROM announcements WHERE item = old.item);
  DELETE FROM announcements WHERE item = old.item;
  DELETE FROM marks WHERE item = old.item;
  DELETE FROM releases WHERE item = old.item;
END;
