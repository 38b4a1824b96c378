/* `newsfs transcribe`, and what `status` says of speech. */
#include "cli/progress.h"
#include "cli/status.h"
#include "db/ids.h"
#include "ingest/speech/transcriber.h"
#include "query/query.h"

#define HOW_TO_BEGIN                                                                               \
  "start a local server with `scripts/speech` (installed as `newsfs-speech`), or set speech.url"
#define DEFAULT_WAIT 15 /* seconds */
#define TRIES 3         /* of a passage that fails */
#define FAILURES_IN_A_ROW 5
#define FAILURES_SHOWN 10
#define TURN_POLL (200 * G_TIME_SPAN_MILLISECOND)

static struct
{
  gboolean again;
  int wait;
} given = { .wait = DEFAULT_WAIT };

static const GOptionEntry options[] = {
  { "again", 0, 0, G_OPTION_ARG_NONE, &given.again, "Also redo transcripts, as with a better model",
    NULL },
  { "wait", 0, 0, G_OPTION_ARG_INT, &given.wait,
    "Wait this long for a server that is down or busy (default " G_STRINGIFY (DEFAULT_WAIT) ")",
    "SECONDS" },
  { NULL },
};

static gboolean
has_server (NewsStore *store)
{
  return *news_settings_text (news_store_settings (store), "speech.url") != '\0';
}

static guint64
seconds_left (const GArray *jobs)
{
  guint64 milliseconds = 0;
  for (guint i = 0; i < jobs->len; i++)
    {
      const NewsSpeechJob *job = &g_array_index (jobs, NewsSpeechJob, i);
      milliseconds += MAX (0, job->length - job->heard);
    }
  return (milliseconds + 999) / 1000;
}

typedef struct
{
  NewsCall *call;
  NewsTranscriber *transcriber;
  guint64 total, heard; /* milliseconds */
  guint transcribed, wordless;
  guint failures; /* of items, in a row */
} Run;

static void
note_progress (Run *run, gint64 milliseconds)
{
  run->heard += MAX (0, milliseconds);
  news_progress_update (run->heard, run->total, run->heard / 1000, "seconds heard");
}

/* Goes on until @job is done, another's or given up, or the server has been waited for in vain. */
static NewsSpeechStep
work_on (Run *run, NewsSpeechJob *job, GError **error)
{
  for (gint64 failures = 0, waited = 0;;)
    {
      gint64 before = job->heard;
      g_autoptr (GError) cause = NULL;
      NewsSpeechStep step = news_transcriber_step (run->transcriber, job, &cause);
      gboolean goes_on = cause != NULL || step == NEWS_SPEECH_ADVANCED || step == NEWS_SPEECH_TAKEN;
      note_progress (run, (goes_on ? job->heard : job->length) - before);
      if (cause == NULL && step != NEWS_SPEECH_ADVANCED)
        return step;
      if (cause == NULL)
        {
          failures = waited = 0;
          continue;
        }
      gint64 pause = news_transcriber_pause (run->transcriber, ++failures);
      if (cause->code == NEWS_ERROR_DENIED || (waited += pause) > given.wait
          || (step == NEWS_SPEECH_FAILED && failures >= TRIES))
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          return step;
        }
      g_usleep (pause * G_USEC_PER_SEC);
    }
}

/* Leaves in @jobs those that another process is at. */
static gboolean
work_through (Run *run, GArray *jobs, GError **error)
{
  guint left = 0;
  for (guint i = 0; i < jobs->len; i++)
    {
      NewsSpeechJob job = g_array_index (jobs, NewsSpeechJob, i);
      g_autoptr (GError) cause = NULL;
      NewsSpeechStep step = work_on (run, &job, &cause);
      run->transcribed += step == NEWS_SPEECH_TRANSCRIBED || step == NEWS_SPEECH_GONE;
      run->wordless += step == NEWS_SPEECH_WORDLESS;
      run->failures = cause != NULL ? run->failures + 1 : 0;
      if (step == NEWS_SPEECH_TAKEN)
        g_array_index (jobs, NewsSpeechJob, left++) = job;
      if (cause == NULL)
        continue;
      if (step == NEWS_SPEECH_STALLED || run->failures == FAILURES_IN_A_ROW)
        return news_fail (error, NEWS_ERROR_UNAVAILABLE, "%s. What is not done stays pending",
                          cause->message);
      news_call_complain (run->call, "%s: %s", news_item_id (run->call->store, job.item).text,
                          cause->message);
    }
  g_array_set_size (jobs, left);
  return TRUE;
}

static GArray *
choose_jobs (NewsCall *call, GError **error)
{
  NewsStore *store = call->store;
  g_autofree char *text = g_strjoinv (" ", call->args);
  g_autoptr (NewsSet) items = news_items_matching (store, text, NULL, error);
  if (items == NULL
      || (given.again
          && !(news_store_begin (store, error)
               && news_store_finish (store, news_speech_queue_again (store, items, error), error))))
    return NULL;
  g_autoptr (GArray) jobs = news_speech_pending (store);
  guint kept = 0;
  for (guint i = 0; i < jobs->len; i++)
    if (roaring_bitmap_contains (items, g_array_index (jobs, NewsSpeechJob, i).item))
      g_array_index (jobs, NewsSpeechJob, kept++) = g_array_index (jobs, NewsSpeechJob, i);
  g_array_set_size (jobs, kept);
  return news_db_ok (store, error) ? g_steal_pointer (&jobs) : NULL;
}

static gboolean
transcribe (NewsCall *call, GError **error)
{
  static const gint never_cancelled;
  Run run = { call };
  if (!has_server (call->store))
    return news_fail (error, NEWS_ERROR_FAILED, "No speech server is set; " HOW_TO_BEGIN);
  g_autoptr (GArray) jobs = choose_jobs (call, error);
  g_autoptr (NewsTranscriber) transcriber = run.transcriber =
      jobs != NULL ? news_transcriber_new (call->store, &never_cancelled, error) : NULL;
  if (transcriber == NULL)
    return FALSE;

  run.total = 1000 * seconds_left (jobs);
  gboolean ok;
  while ((ok = work_through (&run, jobs, error)) && jobs->len > 0)
    g_usleep (TURN_POLL);
  news_progress_end ();
  guint done = run.transcribed + run.wordless;
  if (ok || done > 0)
    news_print ("Transcribed %u item%s", done, done == 1 ? "" : "s");
  if (run.wordless > 0)
    news_print ("; no speech was heard in %u", run.wordless);
  if (ok || done > 0)
    news_print ("\n");
  return ok;
}

NEWS_COMMAND (transcribe, transcribe, "[QUERY]", 0, NEWS_ANY,
              "Transcribes the recordings and clips that are pending, or those that match "
              "QUERY, and returns when done.\nA mount or a server does the same in the "
              "background. It may be stopped at any time, and goes on where it was.",
              options, .flags = NEWS_TAKES_QUERY);

gboolean
news_status_speech (NewsStore *store, json_t *status, json_t *problems, GError **error)
{
  g_autoptr (GArray) jobs = news_speech_pending (store);
  if (jobs->len == 0 && !has_server (store))
    return news_db_ok (store, error);
  json_t *speech = json_pack ("{sI sI}", "pending", (json_int_t) jobs->len, "seconds",
                              (json_int_t) seconds_left (jobs));
  json_object_set_new (status, "speech", speech);
  if (!has_server (store))
    {
      json_object_set_new (speech, "how",
                           json_string ("To transcribe these recordings and clips, " HOW_TO_BEGIN));
      return news_db_ok (store, error);
    }
  g_autoptr (GPtrArray) failures = news_speech_failures (store, FAILURES_SHOWN);
  for (guint i = 0; i < failures->len; i++)
    json_array_append_new (problems, news_json_text (failures->pdata[i]));
  return news_db_ok (store, error);
}
