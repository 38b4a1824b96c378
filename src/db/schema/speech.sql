-- See catalogue/speech-queue.h. A finished transcript is in its version's record.

CREATE TABLE speech_queue (
  version INTEGER PRIMARY KEY,
  length INTEGER NOT NULL,    -- in milliseconds, as are the other places in a recording
  heard INTEGER NOT NULL DEFAULT 0,
  failures INTEGER NOT NULL DEFAULT 0, -- since it last got further
  retry_at INTEGER NOT NULL DEFAULT 0,
  failure TEXT
);
CREATE INDEX speech_failures ON speech_queue (retry_at) WHERE failure NOT NULL;

-- What has been heard so far.
CREATE TABLE speech_segments (
  segment INTEGER PRIMARY KEY,
  version INTEGER NOT NULL,
  start INTEGER NOT NULL,
  finish INTEGER NOT NULL,
  language TEXT,
  text TEXT NOT NULL
);
CREATE INDEX speech_segments_by_version ON speech_segments (version);

CREATE TRIGGER speech_queue_follows_versions AFTER DELETE ON versions BEGIN
  DELETE FROM speech_queue WHERE version = old.version;
END;

CREATE TRIGGER speech_segments_follow_queue AFTER DELETE ON speech_queue BEGIN
  DELETE FROM speech_segments WHERE version = old.version;
END;
