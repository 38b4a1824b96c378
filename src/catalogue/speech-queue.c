#include "catalogue/speech-queue.h"

#include "base/media-fingerprint.h"
#include "catalogue/items.h"
#include "db/db.h"

#define PENDING                                                                                    \
  " FROM speech_queue q"                                                                           \
  " CROSS JOIN versions v ON v.version = q.version CROSS JOIN items i ON i.item = v.item"          \
  " WHERE i.version = q.version AND state = 0"
#define PENDING_JOBS "SELECT i.item, q.version, type, length, heard, failures, retry_at" PENDING

static void
clear_segment (gpointer data)
{
  NewsSpeechSegment *segment = data;
  g_free (segment->language);
  g_free (segment->text);
}

GArray *
news_speech_segments_new (void)
{
  GArray *segments = g_array_new (FALSE, FALSE, sizeof (NewsSpeechSegment));
  g_array_set_clear_func (segments, clear_segment);
  return segments;
}

static void
enter (NewsStore *store, gint64 version, const NewsRecord *record)
{
  news_db_run (store, "INSERT OR IGNORE INTO speech_queue (version, length) VALUES (?1, ?2)",
               version, (gint64) CLAMP (record->duration * 1000, 0, G_MAXUINT32));
}

void
news_speech_job_end (NewsStore *store, gint64 version)
{
  news_db_run (store, "DELETE FROM speech_queue WHERE version = ?1", version);
}

void
news_speech_queue_follow (NewsStore *store, gint64 version, const NewsRecord *record)
{
  if ((record->type != NEWS_TYPE_AUDIO && record->type != NEWS_TYPE_VIDEO)
      || record->transcriber != NULL)
    return;
  if (record->cues != NULL)
    news_speech_job_end (store, version);
  else if (news_media_fingerprint_has_sound (record->media_fingerprint))
    enter (store, version, record);
}

gboolean
news_speech_queue_again (NewsStore *store, const NewsSet *items, GError **error)
{
  NEWS_SET_EACH (each, items)
    {
      gint64 version = news_db_number (
          store, "SELECT version FROM items WHERE item = ?1 AND state = 0 AND type IN (?2, ?3)",
          each.current_value, NEWS_TYPE_AUDIO, NEWS_TYPE_VIDEO);
      g_autoptr (NewsRecord) record =
          version != 0 ? news_version_load (store, version, NULL) : NULL;
      if (record != NULL && record->transcriber != NULL)
        enter (store, version, record);
    }
  return news_db_ok (store, error);
}

static NewsSpeechJob
job_in (NewsRows *row)
{
  return (NewsSpeechJob){ news_rows_number (row, 0), news_rows_number (row, 1),
                          news_rows_number (row, 2), news_rows_number (row, 3),
                          news_rows_number (row, 4), news_rows_number (row, 5),
                          news_rows_number (row, 6) };
}

GArray *
news_speech_pending (NewsStore *store)
{
  GArray *jobs = g_array_new (FALSE, FALSE, sizeof (NewsSpeechJob));
  g_autoptr (NewsRows) rows =
      news_db_query (store, PENDING_JOBS " ORDER BY failures > 2, i.moment DESC, i.item DESC");
  while (news_rows_next (rows))
    {
      NewsSpeechJob job = job_in (rows);
      g_array_append_val (jobs, job);
    }
  return jobs;
}

gboolean
news_speech_job_reload (NewsStore *store, NewsSpeechJob *job)
{
  g_autoptr (NewsRows) rows =
      news_db_query (store, PENDING_JOBS " AND q.version = ?1", job->version);
  if (!news_rows_next (rows))
    return FALSE;
  *job = job_in (rows);
  return TRUE;
}

gint64
news_speech_queue_last (NewsStore *store)
{
  return news_db_number (store, "SELECT max(version) FROM speech_queue");
}

void
news_speech_job_advance (NewsStore *store, gint64 version, gint64 heard, const GArray *segments)
{
  /* The server works, so no other job waits for it any longer. */
  news_db_run (store,
               "UPDATE speech_queue SET failure = NULL WHERE failure NOT NULL AND retry_at = 0");
  news_db_run (store,
               "UPDATE speech_queue SET heard = ?2, failures = 0, retry_at = 0, failure = NULL"
               " WHERE version = ?1",
               version, heard);
  for (guint i = 0; i < segments->len; i++)
    {
      const NewsSpeechSegment *segment = &g_array_index (segments, NewsSpeechSegment, i);
      news_db_run (store, "INSERT INTO speech_segments VALUES (NULL, ?1, ?2, ?3, ?4, ?5)", version,
                   segment->start, segment->end, segment->language, segment->text);
    }
}

GArray *
news_speech_job_segments (NewsStore *store, gint64 version)
{
  GArray *segments = news_speech_segments_new ();
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT start, finish, language, text FROM speech_segments"
                     " WHERE version = ?1 ORDER BY segment",
                     version);
  while (news_rows_next (rows))
    {
      NewsSpeechSegment segment = { news_rows_number (rows, 0), news_rows_number (rows, 1),
                                    g_strdup (news_rows_text (rows, 2)),
                                    g_strdup (news_rows_text (rows, 3)) };
      g_array_append_val (segments, segment);
    }
  return segments;
}

void
news_speech_job_fail (NewsStore *store, gint64 version, const char *reason, gint64 retry_at)
{
  /* A commit wakes every mount, which a long outage should not do again and again. */
  g_autofree char *known =
      news_db_text (store, "SELECT failure FROM speech_queue WHERE version = ?1", version);
  if (retry_at != 0 || g_strcmp0 (known, reason) != 0)
    news_db_commit (
        store, NULL,
        "UPDATE speech_queue SET failure = ?2, retry_at = ?3, failures = failures + (?3 > 0)"
        " WHERE version = ?1",
        version, reason, retry_at);
}

GPtrArray *
news_speech_failures (NewsStore *store, guint limit)
{
  GPtrArray *sentences = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT failure, iif(retry_at > 0, i.item, 0)" PENDING
                     " AND failure NOT NULL GROUP BY 1, 2 ORDER BY 2 LIMIT ?1",
                     limit);
  while (news_rows_next (rows))
    {
      gint64 item = news_rows_number (rows, 1);
      g_ptr_array_add (sentences,
                       g_strdup_printf ("Transcription%s%s waits: %s", item != 0 ? " of " : "",
                                        item != 0 ? news_item_id (store, item).text : "",
                                        news_rows_text (rows, 0)));
    }
  return sentences;
}
