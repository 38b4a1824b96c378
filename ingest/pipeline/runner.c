#include "ingest/pipeline/runner.h"

#include "ingest/pipeline/cluster/answer.h"
#include "ingest/pipeline/intake.h"
#include "ingest/pipeline/time-slice.h"

#define NICENESS 5
#define MEDIA_NICENESS 15

typedef struct
{
  const NewsSite *site;
  NewsLane lane;
  NewsIntake intake;
  NewsStore *store;
  const NewsJob *job; /* nullable; the one whose answer it waits for */
  gboolean uses_queue;
} Runner;

static gboolean
is_abandoned (gpointer data)
{
  const Runner *runner = data;
  return news_schedule_is_cancelled (runner->intake.schedule, runner->job);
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

  NewsSettings *settings = runner->store != NULL ? news_store_settings (runner->store) : NULL;
  runner->uses_queue = site->dispatcher != NULL && *news_settings_text (settings, "queue") != '\0';
  runner->job = NULL;
  runner->intake.conversation.timeout = news_read_timeout (settings);
  g_autoptr (GBytes) configuration = news_reader_configuration (settings, error);
  return configuration != NULL
         && news_conversation_prepare (&runner->intake.conversation, configuration, error);
}

static void
send_request (Runner *runner, const NewsAttempt *attempt)
{
  NewsChannel *channel = runner->intake.conversation.process.channel;
  const NewsTask *task = attempt->task;
  GString *out = news_channel_begin (channel, news_task_request (task));
  news_task_put_request (task, out);

  /* An archive's member keeps its place, and what is small is soon converted. */
  gboolean may_move = task->depth == 0 && runner->lane != NEWS_LANE_MEDIA
                      && !task->input.describe_only && task->size > NEWS_INLINE_LIMIT;
  if (task->record == NULL)
    news_conversation_put_input (&runner->intake.conversation, out, attempt->fd, attempt->bytes,
                                 may_move ? NEWS_READ_DECLINE_SLOW : 0);
  news_channel_end (channel);
}

static NewsEnding
next_reply (Runner *runner, NewsTask *task, guint8 *kind, NewsCursor *body)
{
  if (task->answer != NULL)
    return news_answer_next (task->answer, kind, body) ? NEWS_ANSWERED : NEWS_CRASHED;
  runner->job = task->job;
  return news_conversation_await (&runner->intake.conversation, task->size, kind, body);
}

static NewsEnding
receive_answer (Runner *runner, NewsAttempt *attempt)
{
  NewsTask *task = attempt->task;
  for (guint64 seen = 0;;)
    {
      guint8 kind;
      NewsCursor body;
      NewsEnding ending = next_reply (runner, task, &kind, &body);
      if (ending != NEWS_ANSWERED)
        return ending;
      if (kind == NEWS_REPLY_SLOW && task->depth == 0 && task->n_replies == 0
          && runner->lane != NEWS_LANE_MEDIA && task->answer == NULL)
        return NEWS_DECLINED;
      if (kind == NEWS_REPLY_END)
        {
          GError *error = news_cursor_error (&body);
          if (error != NULL)
            news_task_fail (task, error, FALSE);
          return NEWS_ANSWERED;
        }
      if (news_schedule_is_cancelled (runner->intake.schedule, task->job))
        return NEWS_ABANDONED;
      /* A second attempt repeats what the first one sent. */
      if (kind == NEWS_REPLY_ALIVE || seen++ < task->n_replies)
        continue;
      task->n_replies++;
      if (!news_intake_output (&runner->intake, attempt, kind, &body))
        return NEWS_ABANDONED;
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
recover (Runner *runner, NewsEnding ending, NewsAttempt *attempts, guint count)
{
  g_autofree char *how = news_conversation_kill (&runner->intake.conversation);
  NewsTask *first = attempts[0].task;
  if (ending == NEWS_ABANDONED)
    news_task_fail (first, news_cancellation (), TRUE);
  else if (first->runs_alone)
    news_task_fail (first, news_conversation_blame (&runner->intake.conversation, ending, how),
                    FALSE);

  for (guint i = 0; i < count; i++)
    if (attempts[i].task->error != NULL)
      news_intake_end (&runner->intake, &attempts[i]);
    else
      {
        attempts[i].task->runs_alone |= ending != NEWS_ABANDONED;
        put_back (runner, &attempts[i]);
      }
}

static void
receive_answers (Runner *runner, NewsAttempt *attempts, guint count)
{
  for (guint i = 0; i < count; i++)
    {
      NewsEnding ending = receive_answer (runner, &attempts[i]);
      if (ending == NEWS_ANSWERED)
        news_intake_end (&runner->intake, &attempts[i]);
      else if (ending == NEWS_DECLINED)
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
  news_process_tidy (&runner->intake.conversation.process);
}

static void
play_back (Runner *runner, NewsAttempt *attempt)
{
  if (receive_answer (runner, attempt) != NEWS_ANSWERED)
    news_task_fail (attempt->task, news_cancellation (), TRUE);
  news_intake_end (&runner->intake, attempt);
}

static gboolean
hand_over (Runner *runner, NewsTask *task)
{
  return runner->uses_queue && task->answer == NULL && task->error == NULL
         && news_dispatcher_take (runner->site->dispatcher, runner->intake.schedule, runner->lane,
                                  task);
}

/* Has the process do the tasks that are open, and leaves none. */
static void
run_attempts (Runner *runner, NewsAttempt *attempts, guint *count)
{
  if (*count == 0)
    return;
  news_conversation_run (&runner->intake.conversation);
  receive_answers (runner, attempts, *count);
  *count = 0;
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
      NewsAttempt attempt = { .task = task, .fd = -1 };
      /* Tasks end in order, since taking in an answer may wait for the earlier ones to be filed. */
      if (task->answer != NULL && count > 0)
        {
          run_attempts (runner, attempts, &count);
          if (unready == NULL)
            get_ready (runner, &unready);
        }
      if (news_schedule_is_cancelled (schedule, task->job))
        news_task_fail (task, news_cancellation (), TRUE);
      else if (unready != NULL)
        news_task_fail (task, g_error_copy (unready), TRUE);

      if (hand_over (runner, task))
        continue;
      if (task->error != NULL || !news_attempt_open (&attempt, task))
        news_intake_end (&runner->intake, &attempt);
      else if (task->answer != NULL)
        play_back (runner, &attempt);
      else
        {
          send_request (runner, &attempt);
          attempts[count++] = attempt;
        }
    }
  run_attempts (runner, attempts, &count);
}

static gpointer
run (gpointer data)
{
  Runner *runner = data;
  news_take_long_turns ();
  NewsSchedule *schedule = runner->intake.schedule;
  /* A failure shows again, and is reported, when there is a task. */
  get_ready (runner, NULL);

  GPtrArray *tasks = g_ptr_array_new ();
  for (; news_schedule_take (schedule, runner->lane, tasks); g_ptr_array_set_size (tasks, 0))
    {
      run_tasks (runner, tasks);
      news_schedule_release (schedule, runner->lane);
    }

  g_ptr_array_unref (tasks);
  news_conversation_clear (&runner->intake.conversation);
  g_clear_pointer (&runner->store, news_store_close);
  g_free (runner);
  news_schedule_retire (schedule);
  return NULL;
}

void
news_runner_start (NewsSchedule *schedule, NewsLane lane, gpointer site)
{
  Runner *runner = g_new (Runner, 1);
  *runner = (Runner){ .site = site, .lane = lane, .intake.schedule = schedule };
  runner->intake.conversation =
      (NewsConversation){ .scratch_dir = runner->site->scratch_dir,
                          .niceness = lane == NEWS_LANE_MEDIA ? MEDIA_NICENESS : NICENESS,
                          .is_abandoned = is_abandoned,
                          .data = runner };
  g_thread_unref (g_thread_new ("runner", run, runner));
}
