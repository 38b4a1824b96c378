/* Transcribes in the background, for as long as a mount or a server runs. After each passage it
 * looks for arrivals, so that a new report does not wait for the end of an old, long recording. */
#include "ingest/speech/transcriber.h"

/* In seconds. */
#define IDLE_PAUSE 1
#define REVIEW_INTERVAL 60 /* at which it notices other changes, such as a restored item */

typedef struct
{
  NewsStore *store;
  NewsTranscriber *transcriber;

  GArray *jobs;        /* as they were when last listed */
  guint next;          /* those before it are done, deferred or another's */
  gint64 last_version; /* of the queue, then */
  gint64 changes;      /* of the store, then */
  gint64 list_again_at;
  guint failures; /* in a row */
} Service;

/* With nothing to do, any commit is a reason to look. */
static void
list_jobs_if_stale (Service *service)
{
  gint64 last_version = news_speech_queue_last (service->store);
  gint64 changes = news_store_outside_changes (service->store);
  if (service->jobs != NULL && last_version <= service->last_version
      && time (NULL) < service->list_again_at
      && (service->next < service->jobs->len || changes == service->changes))
    return;
  g_clear_pointer (&service->jobs, g_array_unref);
  service->jobs = news_speech_pending (service->store);
  service->next = 0;
  service->last_version = last_version;
  service->changes = changes;
  service->list_again_at = time (NULL) + REVIEW_INTERVAL;
  if (!news_db_ok (service->store, NULL))
    service->list_again_at = 0;
}

static void
pass_over (Service *service, gint64 until)
{
  service->list_again_at = MIN (service->list_again_at, until);
  service->next++;
}

/* Returns the seconds to wait before the next. */
static gint64
take_step (Service *service)
{
  if (*news_settings_text (news_store_settings (service->store), "speech.url") == '\0')
    return IDLE_PAUSE;
  list_jobs_if_stale (service);
  NewsSpeechJob *jobs = (NewsSpeechJob *) service->jobs->data;
  while (service->next < service->jobs->len && jobs[service->next].retry_at > time (NULL))
    pass_over (service, jobs[service->next].retry_at);
  if (service->next == service->jobs->len)
    return IDLE_PAUSE;

  NewsSpeechJob *job = &jobs[service->next];
  NewsSpeechStep step = news_transcriber_step (service->transcriber, job, NULL);
  if (step == NEWS_SPEECH_FAILED || step == NEWS_SPEECH_STALLED)
    return news_transcriber_pause (service->transcriber, ++service->failures);
  service->failures = 0;
  if (step != NEWS_SPEECH_ADVANCED)
    pass_over (service, step == NEWS_SPEECH_TAKEN ? time (NULL) + IDLE_PAUSE + 1 : G_MAXINT64);
  return 0;
}

gboolean
news_speech_run (NewsStore *store, NewsStop *stop, GError **error)
{
  g_autoptr (NewsTranscriber) transcriber = news_transcriber_new (store, &stop->is_set, error);
  if (transcriber == NULL)
    return FALSE;
  Service service = { store, transcriber };
  for (gint64 pause = 0; news_stop_sleep (stop, pause * G_USEC_PER_SEC);)
    if ((pause = take_step (&service)) > 0)
      news_transcriber_rest (transcriber);
  g_clear_pointer (&service.jobs, g_array_unref);
  return TRUE;
}
