CREATE TABLE accounts (
  account INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE COLLATE NOCASE,
  password TEXT NOT NULL,     -- Argon2id, with its salt and costs
  role INTEGER NOT NULL,      -- 0 until an application is approved
  quota INTEGER,              -- bytes that it may upload; NULL leaves that to the setting
  uploaded INTEGER NOT NULL DEFAULT 0,
  created INTEGER NOT NULL,
  asked INTEGER,              -- when it applied for itself or a quota, while that is undecided
  asked_quota INTEGER,
  asked_note TEXT
);

-- A later account of such a name gets a folder of its own, and so none of the earlier one's uploads.
CREATE TABLE removed_accounts (name TEXT PRIMARY KEY COLLATE NOCASE) WITHOUT ROWID;

CREATE TABLE tokens (
  token INTEGER PRIMARY KEY AUTOINCREMENT,
  account INTEGER NOT NULL,
  kind INTEGER NOT NULL,
  hash TEXT NOT NULL UNIQUE,  -- SHA-256 of the secret, which is kept nowhere
  label TEXT,
  created INTEGER NOT NULL,
  expires INTEGER NOT NULL,   -- or 0
  subscription INTEGER        -- of a feed key that was made for one
);
CREATE INDEX tokens_by_account ON tokens (account);
