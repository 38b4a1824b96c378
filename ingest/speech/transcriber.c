#include "ingest/speech/transcriber.h"

#include "base/cues.h"
#include "catalogue/items.h"
#include "ingest/filer.h"
#include "ingest/speech/client.h"
#include "ingest/speech/screen.h"
#include "ingest/speech/script.h"

#include <fcntl.h>
#include <unistd.h>

/* In seconds. */
#define LONGEST_PAUSE 30
#define LONGEST_ASKED_PAUSE 3600
#define LONGEST_DEFERRAL (24 * 3600)

struct NewsTranscriber
{
  NewsStore *store;
  const gint *cancelled;
  NewsSpeechClient *client;
  int locks; /* one byte of this file for each version */

  /* The recording in hand. */
  gint64 version;
  NewsPassages *passages;
};

NewsTranscriber *
news_transcriber_new (NewsStore *store, const gint *cancelled, GError **error)
{
  g_autofree char *path = g_build_filename (news_store_dir (store), "speech.lock", NULL);
  int locks = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (locks < 0)
    {
      news_fail_errno (error, "Cannot write to the store %s", news_store_dir (store));
      return NULL;
    }
  NewsTranscriber *self = g_new (NewsTranscriber, 1);
  *self = (NewsTranscriber){ store, cancelled, news_speech_client_new (store, cancelled), locks };
  return self;
}

void
news_transcriber_free (NewsTranscriber *self)
{
  news_transcriber_rest (self);
  news_speech_client_free (self->client);
  close (self->locks);
  g_free (self);
}

static gboolean
set_lock (NewsTranscriber *self, gint64 version, short type)
{
  return fcntl (self->locks, F_OFD_SETLK,
                &(struct flock){ .l_type = type, .l_start = version, .l_len = 1 })
         == 0;
}

void
news_transcriber_rest (NewsTranscriber *self)
{
  g_clear_pointer (&self->passages, news_passages_close);
  set_lock (self, self->version, F_UNLCK);
  self->version = 0;
}

gint64
news_transcriber_pause (const NewsTranscriber *self, guint failures)
{
  gint64 asked = MIN (news_speech_client_retry_after (self->client), LONGEST_ASKED_PAUSE);
  return MAX (asked, MIN (1 << MIN (failures - 1, 8), LONGEST_PAUSE));
}

/* The item may have been purged, or have gained subtitles, while the server was listening. */
static NewsSpeechStep
keep_passage (NewsStore *store, NewsSpeechJob *job, gint64 end, const GArray *segments,
              GError **error)
{
  if (!news_store_begin (store, error))
    return NEWS_SPEECH_STALLED;
  gboolean is_pending = news_speech_job_reload (store, job);
  if (is_pending)
    news_speech_job_advance (store, job->version, job->heard = end, segments);
  return !news_store_commit (store, error) ? NEWS_SPEECH_STALLED
         : is_pending                      ? NEWS_SPEECH_ADVANCED
                                           : NEWS_SPEECH_GONE;
}

static NewsSpeechStep
file_transcript (NewsStore *store, NewsFiler *filer, NewsSpeechJob *job, const NewsRecord *spoken,
                 gint64 script, GError **error)
{
  if (!news_speech_job_reload (store, job))
    return NEWS_SPEECH_GONE;
  g_autoptr (NewsRecord) record = news_version_load (store, job->version, error);
  if (record == NULL || !news_speech_join_script (store, job->item, script, error))
    return NEWS_SPEECH_FAILED;
  news_speech_job_end (store, job->version);
  news_cues_append (record, spoken);
  return !news_filer_refile (filer, job->version, record, error) ? NEWS_SPEECH_FAILED
         : spoken->body != NULL                                  ? NEWS_SPEECH_TRANSCRIBED
                                                                 : NEWS_SPEECH_WORDLESS;
}

/* What takes time is done before the write lock is taken. */
static NewsSpeechStep
finish (NewsStore *store, NewsSpeechJob *job, GError **error)
{
  g_autoptr (GArray) segments = news_speech_job_segments (store, job->version);
  if (!news_db_ok (store, error))
    return NEWS_SPEECH_STALLED;
  g_autoptr (NewsRecord) spoken = news_speech_compose (
      segments, news_settings_text (news_store_settings (store), "speech.model"));
  g_auto (NewsEntry) entry = { 0 };
  gint64 script = spoken->body != NULL && news_entry_load (store, job->item, &entry, NULL)
                      ? news_speech_find_script (store, spoken->body, entry.day)
                      : 0;

  g_autoptr (NewsFiler) filer = news_filer_new (store);
  if (!news_filer_begin (filer, error))
    return NEWS_SPEECH_STALLED;
  NewsSpeechStep step = file_transcript (store, filer, job, spoken, script, error);
  return news_filer_finish (filer, step != NEWS_SPEECH_FAILED, error) || step == NEWS_SPEECH_FAILED
             ? step
             : NEWS_SPEECH_STALLED;
}

static NewsSpeechStep
hear_next (NewsTranscriber *self, NewsSpeechJob *job, GError **error)
{
  if (self->passages == NULL && !news_speech_client_begin (self->client, error))
    return NEWS_SPEECH_STALLED;
  if (self->passages == NULL)
    self->passages = news_passages_open (self->store, job, self->cancelled, error);
  NewsSpeechPassage passage;
  if (self->passages == NULL || !news_passages_next (self->passages, &passage, error))
    return NEWS_SPEECH_FAILED;
  if (passage.count == 0)
    return finish (self->store, job, error);
  g_autoptr (GArray) segments = news_speech_segments_new ();
  if (!news_speech_client_hear (self->client, &passage, segments, error))
    return NEWS_SPEECH_FAILED;
  return keep_passage (self->store, job, passage.end, segments, error);
}

NewsSpeechStep
news_transcriber_step (NewsTranscriber *self, NewsSpeechJob *job, GError **error)
{
  if (self->version != job->version)
    {
      news_transcriber_rest (self);
      if (!set_lock (self, job->version, F_WRLCK))
        return NEWS_SPEECH_TAKEN;
      self->version = job->version;
    }
  g_autoptr (GError) cause = NULL;
  NewsSpeechStep step = news_speech_job_reload (self->store, job) ? hear_next (self, job, &cause)
                        : news_db_ok (self->store, &cause)        ? NEWS_SPEECH_GONE
                                                                  : NEWS_SPEECH_STALLED;
  if (cause != NULL)
    {
      if (cause->code == NEWS_ERROR_UNAVAILABLE || cause->code == NEWS_ERROR_DENIED)
        step = NEWS_SPEECH_STALLED;
      gint64 deferral = MIN (G_GINT64_CONSTANT (1) << 2 * MIN (job->failures, 9), LONGEST_DEFERRAL);
      job->retry_at = step == NEWS_SPEECH_FAILED ? time (NULL) + deferral : 0;
      if (!g_atomic_int_get (self->cancelled))
        news_speech_job_fail (self->store, job->version, cause->message, job->retry_at);
      g_propagate_error (error, g_steal_pointer (&cause));
    }
  if (step != NEWS_SPEECH_ADVANCED)
    news_transcriber_rest (self);
  return step;
}
