/* newsfs-reader: reads and analyses what the pipeline sends it, confined, until the socket closes.
 * Its working directory is its scratch folder. */
#include "base/files.h"
#include "ingest/read/sniff.h"
#include "ingest/worker/confine.h"
#include "ingest/worker/replies.h"

#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

typedef struct
{
  NewsReplies replies;
  NewsSettings *settings;
  GError *unfit; /* why this process cannot work at all */
} Worker;

static gboolean
configure (Worker *worker, NewsCursor *request, GError **error)
{
  if (worker->unfit != NULL)
    return news_fail (error, NEWS_ERROR_FAILED, "%s", worker->unfit->message);

  g_clear_pointer (&worker->replies.analyser, news_analyser_free);
  g_hash_table_remove_all (worker->settings);
  g_autofree char *aliases = news_cursor_text (request);
  while (news_cursor_left (request) > 0 && !request->damaged)
    {
      g_autofree char *key = news_cursor_text (request);
      g_autofree char *value = news_cursor_text (request);
      news_settings_put (worker->settings, key, value);
    }
  worker->replies.analyser = news_analyser_new (worker->settings, aliases, error);
  return worker->replies.analyser != NULL;
}

static GBytes *
take_bytes (Worker *worker, NewsCursor *request, NewsReadFlags flags, GError **error)
{
  if (!(flags & NEWS_READ_IN_FILE))
    {
      NewsCursor run = news_cursor_run (request);
      return g_bytes_new (run.next, news_cursor_left (&run));
    }
  g_auto (NewsFd) fd = news_channel_take_file (worker->replies.channel);
  return news_map_file (fd, error);
}

static gboolean
is_sound_or_video (const NewsInput *input)
{
  gsize size;
  const void *data = g_bytes_get_data (input->bytes, &size);
  NewsSniff sniff;
  return size > 0 && news_sniff (data, size, &sniff, NULL)
         && (g_str_has_prefix (sniff.mime_type, "audio/")
             || g_str_has_prefix (sniff.mime_type, "video/"));
}

static void
answer_read (Worker *worker, NewsCursor *request)
{
  NewsReplies *replies = &worker->replies;
  g_autoptr (GError) error = NULL;
  NewsInput input = { .settings = worker->settings };
  news_cursor_description (request, &input);
  NewsReadFlags flags = news_cursor_number (request);
  input.bytes = take_bytes (worker, request, flags, &error);

  if (input.bytes == NULL)
    news_replies_end (replies, error);
  else if ((flags & NEWS_READ_DECLINE_SLOW) && is_sound_or_video (&input))
    {
      news_channel_begin (replies->channel, NEWS_REPLY_SLOW);
      news_channel_end (replies->channel);
    }
  else
    {
      replies->input = input.bytes;
      replies->input_is_mapped = flags & NEWS_READ_IN_FILE;
      replies->has_siblings = input.first_line > 0;
      news_read (&input, &replies->sink, &error);
      news_replies_end (replies, error);
    }
  news_input_clear (&input);
}

static void
answer (Worker *worker, NewsRequest kind, NewsCursor *request)
{
  g_autoptr (GError) error = NULL;
  if (kind == NEWS_REQUEST_READ)
    {
      answer_read (worker, request);
      return;
    }
  if (kind == NEWS_REQUEST_CONFIGURE)
    configure (worker, request, &error);
  else
    {
      NewsRecord *record = news_record_unpack (request->next, news_cursor_left (request), &error);
      if (record != NULL)
        news_replies_record (&worker->replies, record);
    }
  news_replies_end (&worker->replies, error);
}

/* Takes in a whole batch before answering, or both sides could wait to write. */
static gboolean
serve_batch (Worker *worker)
{
  g_autoptr (GString) batch = g_string_new (NULL);
  for (;;)
    {
      guint8 kind;
      NewsCursor request;
      if (news_channel_receive (worker->replies.channel, -1, &kind, &request) != NEWS_CHANNEL_DONE)
        return FALSE;
      if (kind == NEWS_REQUEST_RUN)
        break;
      news_put_number (batch, kind);
      news_put_run (batch, request.next, news_cursor_left (&request));
    }

  worker->replies.last_flush = g_get_monotonic_time ();
  for (NewsCursor rest = news_cursor (batch->str, batch->len); news_cursor_left (&rest) > 0;)
    {
      NewsRequest kind = news_cursor_number (&rest);
      NewsCursor request = news_cursor_run (&rest);
      answer (worker, kind, &request);
    }
  news_replies_flush (&worker->replies);
  return TRUE;
}

int
main (int argc, char **argv)
{
  if (fcntl (NEWS_WORKER_FD, F_SETFD, FD_CLOEXEC) != 0)
    {
      g_printerr ("newsfs-reader is started by newsfs; see `newsfs --help`\n");
      return 2;
    }
  prctl (PR_SET_PDEATHSIG, SIGKILL);
  setlocale (LC_CTYPE, "C.UTF-8");

  g_autofree char *scratch_dir = g_get_current_dir ();
  g_autoptr (NewsChannel) channel = news_channel_new (NEWS_WORKER_FD, TRUE);
  g_autoptr (NewsSettings) settings = news_settings_new ();
  Worker worker = { .settings = settings };
  news_replies_init (&worker.replies, channel, scratch_dir);
  /* A daemon outlives an upgrade of the programs that it starts. */
  if (argc != 2 || !g_str_equal (argv[1], NEWS_VERSION))
    news_fail (&worker.unfit, NEWS_ERROR_FAILED,
               "newsfs " NEWS_VERSION " has been installed since this one started; restart it");
  else if (news_read_prepare (&worker.unfit))
    news_confine (scratch_dir, &worker.unfit);

  while (serve_batch (&worker))
    continue;
  g_clear_pointer (&worker.replies.analyser, news_analyser_free);
  g_clear_error (&worker.unfit);
  return 0;
}
