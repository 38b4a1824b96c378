#include "ingest/pipeline/runner.h"

#include "base/setting-file.h"
#include "ingest/pipeline/intake.h"
#include "store/blobs.h"

#define POLL_MS 250
#define NICENESS 5
#define MEDIA_NICENESS 15
/* A parser cannot show progress, so a large input may be silent for longer. */
#define BYTES_PER_EXTRA_SECOND (4 * 1024 * 1024)

typedef struct
{
  const NewsSite *site;
  NewsLane lane;
  NewsIntake intake;
  NewsStore *store;
  GString *configuration; /* as the process has it */
  gint64 timeout;         /* seconds */
} Runner;

typedef enum
{
  ANSWERED,
  DECLINED,
  CRASHED,
  HUNG,
  ABANDONED, /* by us, while the process was still at it */
} Ending;

static gboolean
write_configuration (Runner *runner, GString *out, GError **error)
{
  NewsSettings *settings = runner->store != NULL ? news_store_settings (runner->store) : NULL;
  runner->timeout = MIN (news_settings_number (settings, "read.timeout"), G_MAXINT);

  g_autofree char *aliases = news_setting_read_file (settings, "aliases", error);
  if (aliases == NULL)
    return FALSE;
  news_put_text (out, aliases);
  for (const NewsSetting *setting = news_setting_table; setting->key != NULL; setting++)
    if (setting->kind != NEWS_SETTING_SECRET)
      {
        news_put_text (out, setting->key);
        news_put_text (out, news_settings_text (settings, setting->key));
      }
  return TRUE;
}

/* Sends what is unsent, and waits for the next reply. @job may be NULL. */
static Ending
await_reply (Runner *runner, const NewsJob *job, guint64 input_size, guint8 *kind, NewsCursor *body)
{
  NewsChannel *channel = news_process_channel (runner->intake.process);
  /* Counted in polls and not by the clock, so that a suspended newsfs blames nobody. */
  gint64 polls = (runner->timeout + input_size / BYTES_PER_EXTRA_SECOND) * 1000 / POLL_MS;
  for (; polls > 0; polls--)
    {
      NewsChannelResult result = news_channel_flush (channel, POLL_MS);
      if (result == NEWS_CHANNEL_DONE)
        result = news_channel_receive (channel, POLL_MS, kind, body);
      if (result != NEWS_CHANNEL_TIMED_OUT)
        return result == NEWS_CHANNEL_DONE ? ANSWERED : CRASHED;
      if (news_schedule_is_cancelled (runner->intake.schedule, job))
        return ABANDONED;
    }
  return HUNG;
}

static GError *
error_of_end (NewsCursor *body)
{
  g_autofree char *message = news_cursor_text (body);
  return message != NULL ? g_error_new_literal (NEWS_ERROR, news_cursor_number (body), message)
                         : NULL;
}

static char *
kill_process (Runner *runner)
{
  g_string_truncate (runner->configuration, 0);
  return news_process_kill (g_steal_pointer (&runner->intake.process));
}

static void
send_run (NewsChannel *channel)
{
  news_channel_begin (channel, NEWS_REQUEST_RUN);
  news_channel_end (channel);
}

static gboolean
configure (Runner *runner, const GString *configuration, GError **error)
{
  NewsChannel *channel = news_process_channel (runner->intake.process);
  g_string_append_len (news_channel_begin (channel, NEWS_REQUEST_CONFIGURE), configuration->str,
                       configuration->len);
  news_channel_end (channel);
  send_run (channel);

  guint8 kind;
  NewsCursor body;
  g_string_truncate (runner->configuration, 0);
  if (await_reply (runner, NULL, 0, &kind, &body) != ANSWERED || kind != NEWS_REPLY_END)
    {
      g_autofree char *how = kill_process (runner);
      return news_fail (error, NEWS_ERROR_FAILED, "newsfs-reader does not start (%s)", how);
    }
  GError *refusal = error_of_end (&body);
  if (refusal != NULL)
    g_propagate_error (error, refusal);
  else
    g_string_append_len (runner->configuration, configuration->str, configuration->len);
  return refusal == NULL;
}

/* Leaves the runner with a process that has the store's present settings. */
static gboolean
get_ready (Runner *runner, GError **error)
{
  const NewsSite *site = runner->site;
  if (runner->store == NULL && site->store_dir != NULL
      && (runner->store = news_store_open (site->store_dir, error)) == NULL)
    return FALSE;
  if (site->mode != NEWS_PIPELINE_DESCRIBE)
    runner->intake.store = runner->store;

  int niceness = runner->lane == NEWS_LANE_MEDIA ? MEDIA_NICENESS : NICENESS;
  if (runner->intake.process == NULL
      && (runner->intake.process = news_process_start (site->scratch_dir, niceness, error)) == NULL)
    return FALSE;

  g_autoptr (GString) configuration = g_string_new (NULL);
  return write_configuration (runner, configuration, error)
         && (g_string_equal (configuration, runner->configuration)
             || configure (runner, configuration, error));
}

static void
send_request (Runner *runner, const NewsAttempt *attempt)
{
  NewsChannel *channel = news_process_channel (runner->intake.process);
  const NewsTask *task = attempt->task;
  if (task->story != NULL)
    {
      NewsStory without_parts = *task->story;
      without_parts.parts = NULL;
      news_story_pack (&without_parts, NEWS_PACK_EVERYTHING,
                       news_channel_begin (channel, NEWS_REQUEST_ANALYSE));
      news_channel_end (channel);
      return;
    }

  /* An archive's member keeps its place, and what is small is soon converted. */
  gboolean may_move = task->depth == 0 && runner->lane != NEWS_LANE_MEDIA
                      && !task->input.describe_only && task->size > NEWS_INLINE_LIMIT;
  GString *out = news_channel_begin (channel, NEWS_REQUEST_READ);
  news_put_description (out, &task->input);
  news_put_number (out, (attempt->fd >= 0 ? NEWS_READ_IN_FILE : 0)
                            | (may_move ? NEWS_READ_DECLINE_SLOW : 0));
  if (attempt->fd >= 0)
    news_channel_attach_file (channel, attempt->fd);
  else
    news_put_run (out, g_bytes_get_data (attempt->bytes, NULL), g_bytes_get_size (attempt->bytes));
  news_channel_end (channel);
}

static Ending
receive_answer (Runner *runner, NewsAttempt *attempt)
{
  NewsTask *task = attempt->task;
  for (guint64 seen = 0;;)
    {
      guint8 kind;
      NewsCursor body;
      Ending ending = await_reply (runner, task->job, task->size, &kind, &body);
      if (ending != ANSWERED)
        return ending;
      if (kind == NEWS_REPLY_SLOW && task->depth == 0 && task->n_replies == 0
          && runner->lane != NEWS_LANE_MEDIA)
        return DECLINED;
      if (kind == NEWS_REPLY_END)
        {
          GError *error = error_of_end (&body);
          if (error != NULL)
            news_task_fail (task, error, FALSE);
          return ANSWERED;
        }
      if (news_schedule_is_cancelled (runner->intake.schedule, task->job))
        return ABANDONED;
      /* A second attempt repeats what the first one sent. */
      if (kind == NEWS_REPLY_ALIVE || seen++ < task->n_replies)
        continue;
      task->n_replies++;
      if (!news_intake_output (&runner->intake, attempt, kind, &body))
        return ABANDONED;
    }
}

static void
put_back (Runner *runner, NewsAttempt *attempt)
{
  news_attempt_clear (attempt);
  news_schedule_put_back (runner->intake.schedule, attempt->task);
}

/* @attempts are the ones that the process had not answered. */
static void
recover (Runner *runner, Ending ending, NewsAttempt *attempts, guint count)
{
  g_autofree char *how = kill_process (runner);
  NewsTask *first = attempts[0].task;
  GError *error = NULL;
  if (ending == ABANDONED)
    news_task_fail (first, news_cancellation (), TRUE);
  else if (ending == CRASHED && first->runs_alone)
    news_fail (&error, NEWS_ERROR_INVALID,
               "The reader crashed on this file twice (%s); the file is damaged, or needs more "
               "than the limit of 4 GB of memory",
               how);
  else if (ending == HUNG && first->runs_alone)
    news_fail (&error, NEWS_ERROR_LIMIT,
               "The reader twice made no progress on this file for %" G_GINT64_FORMAT
               " seconds, the limit that the setting read.timeout gives",
               runner->timeout);
  if (error != NULL)
    news_task_fail (first, error, FALSE);

  for (guint i = 0; i < count; i++)
    if (attempts[i].task->error != NULL)
      news_intake_end (&runner->intake, &attempts[i]);
    else
      {
        attempts[i].task->runs_alone |= ending != ABANDONED;
        put_back (runner, &attempts[i]);
      }
}

static void
receive_answers (Runner *runner, NewsAttempt *attempts, guint count)
{
  for (guint i = 0; i < count; i++)
    {
      Ending ending = receive_answer (runner, &attempts[i]);
      if (ending == ANSWERED)
        news_intake_end (&runner->intake, &attempts[i]);
      else if (ending == DECLINED)
        {
          news_attempt_clear (&attempts[i]);
          news_schedule_move_to_media (runner->intake.schedule, attempts[i].task);
        }
      else
        {
          recover (runner, ending, attempts + i, count - i);
          return;
        }
    }
  news_process_tidy (runner->intake.process);
}

static void
run_tasks (Runner *runner, const GPtrArray *tasks)
{
  NewsSchedule *schedule = runner->intake.schedule;
  g_autoptr (GError) unready = NULL;
  if (!news_schedule_is_cancelled (schedule, NULL))
    get_ready (runner, &unready);

  NewsAttempt attempts[NEWS_CHANNEL_MAX_FILES];
  guint count = 0;
  for (guint i = 0; i < tasks->len; i++)
    {
      NewsTask *task = tasks->pdata[i];
      NewsAttempt *attempt = &attempts[count];
      *attempt = (NewsAttempt){ .task = task, .fd = -1 };
      if (news_schedule_is_cancelled (schedule, task->job))
        news_task_fail (task, news_cancellation (), TRUE);
      else if (unready != NULL)
        news_task_fail (task, g_error_copy (unready), TRUE);
      else if (news_attempt_open (attempt, task))
        {
          send_request (runner, attempt);
          count++;
          continue;
        }
      news_intake_end (&runner->intake, attempt);
    }
  if (count == 0)
    return;
  send_run (news_process_channel (runner->intake.process));
  receive_answers (runner, attempts, count);
}

static gpointer
run (gpointer data)
{
  Runner *runner = data;
  NewsSchedule *schedule = runner->intake.schedule;
  runner->configuration = g_string_new (NULL);
  /* A failure shows again, and is reported, when there is a task. */
  get_ready (runner, NULL);

  GPtrArray *tasks = g_ptr_array_new ();
  for (; news_schedule_take (schedule, runner->lane, tasks); g_ptr_array_set_size (tasks, 0))
    {
      run_tasks (runner, tasks);
      news_schedule_release (schedule, runner->lane);
    }

  g_ptr_array_unref (tasks);
  g_clear_pointer (&runner->intake.process, news_process_stop);
  g_clear_pointer (&runner->store, news_store_close);
  g_string_free (runner->configuration, TRUE);
  g_free (runner);
  news_schedule_retire (schedule);
  return NULL;
}

void
news_runner_start (NewsSchedule *schedule, NewsLane lane, gpointer site)
{
  Runner *runner = g_new (Runner, 1);
  *runner = (Runner){ .site = site, .lane = lane, .intake.schedule = schedule };
  g_thread_unref (g_thread_new ("runner", run, runner));
}
