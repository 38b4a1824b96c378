#include "ingest/pipeline/conversation.h"

#include "base/setting-file.h"

#define POLL_MS 250
/* A parser cannot show progress, so a large input may be silent for longer. */
#define BYTES_PER_EXTRA_SECOND (4 * 1024 * 1024)
/* A busy machine is slow to start a process, however short the setting read.timeout is. */
#define SECONDS_TO_START 120

void
news_conversation_clear (NewsConversation *conversation)
{
  if (conversation->process.pid != 0)
    news_process_stop (&conversation->process);
  g_clear_pointer (&conversation->configuration, g_bytes_unref);
}

GBytes *
news_reader_configuration (NewsSettings *settings, GError **error)
{
  g_autofree char *aliases = news_setting_read_file (settings, "aliases", error);
  if (aliases == NULL)
    return NULL;
  GString *out = g_string_new (NULL);
  news_put_text (out, aliases);
  for (const NewsSetting *setting = news_setting_table; setting->key != NULL; setting++)
    if (setting->kind != NEWS_SETTING_SECRET)
      {
        news_put_text (out, setting->key);
        news_put_text (out, news_settings_text (settings, setting->key));
      }
  return g_string_free_to_bytes (out);
}

gint64
news_read_timeout (NewsSettings *settings)
{
  return MIN (news_settings_number (settings, "read.timeout"), G_MAXINT);
}

static NewsEnding
await (NewsConversation *conversation, gint64 seconds, guint8 *kind, NewsCursor *body)
{
  NewsChannel *channel = conversation->process.channel;
  /* Counted in polls and not by the clock, so that a suspended newsfs blames nobody. */
  for (gint64 polls = seconds * 1000 / POLL_MS; polls > 0; polls--)
    {
      NewsChannelResult result = news_channel_flush (channel, POLL_MS);
      if (result == NEWS_CHANNEL_DONE)
        result = news_channel_receive (channel, POLL_MS, kind, body);
      if (result != NEWS_CHANNEL_TIMED_OUT)
        return result == NEWS_CHANNEL_DONE ? NEWS_ANSWERED : NEWS_CRASHED;
      if (conversation->is_abandoned (conversation->data))
        return NEWS_ABANDONED;
    }
  return NEWS_HUNG;
}

NewsEnding
news_conversation_await (NewsConversation *conversation, guint64 input_size, guint8 *kind,
                         NewsCursor *body)
{
  return await (conversation, conversation->timeout + input_size / BYTES_PER_EXTRA_SECOND, kind,
                body);
}

char *
news_conversation_kill (NewsConversation *conversation)
{
  g_clear_pointer (&conversation->configuration, g_bytes_unref);
  return news_process_kill (&conversation->process);
}

GError *
news_conversation_blame (const NewsConversation *conversation, NewsEnding ending, const char *how)
{
  if (ending == NEWS_CRASHED)
    return g_error_new (
        NEWS_ERROR, NEWS_ERROR_INVALID,
        "The reader crashed on this file twice (%s); the file is damaged, or needs more "
        "than the limit of 4 GB of memory",
        how);
  return g_error_new (NEWS_ERROR, NEWS_ERROR_LIMIT,
                      "The reader twice made no progress on this file for %" G_GINT64_FORMAT
                      " seconds, the limit that the setting read.timeout gives",
                      conversation->timeout);
}

void
news_conversation_put_input (NewsConversation *conversation, GString *out, int fd, GBytes *bytes,
                             NewsReadFlags flags)
{
  news_put_number (out, flags | (fd >= 0 ? NEWS_READ_IN_FILE : 0));
  if (fd >= 0)
    news_channel_attach_file (conversation->process.channel, fd);
  else
    news_put_run (out, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

void
news_conversation_run (NewsConversation *conversation)
{
  NewsChannel *channel = conversation->process.channel;
  news_channel_begin (channel, NEWS_REQUEST_RUN);
  news_channel_end (channel);
}

static gboolean
configure (NewsConversation *conversation, GBytes *configuration, GError **error)
{
  NewsChannel *channel = conversation->process.channel;
  g_string_append_len (news_channel_begin (channel, NEWS_REQUEST_CONFIGURE),
                       g_bytes_get_data (configuration, NULL), g_bytes_get_size (configuration));
  news_channel_end (channel);
  news_conversation_run (conversation);

  guint8 kind;
  NewsCursor body;
  g_clear_pointer (&conversation->configuration, g_bytes_unref);
  if (await (conversation, SECONDS_TO_START, &kind, &body) != NEWS_ANSWERED
      || kind != NEWS_REPLY_END)
    {
      g_autofree char *how = news_conversation_kill (conversation);
      return news_fail (error, NEWS_ERROR_FAILED, "newsfs-reader does not start (%s)", how);
    }
  GError *refusal = news_cursor_error (&body);
  if (refusal != NULL)
    g_propagate_error (error, refusal);
  else
    conversation->configuration = g_bytes_ref (configuration);
  return refusal == NULL;
}

gboolean
news_conversation_prepare (NewsConversation *conversation, GBytes *configuration, GError **error)
{
  if (conversation->configuration != NULL
      && g_bytes_equal (configuration, conversation->configuration))
    return TRUE;
  return (conversation->process.pid != 0
          || news_process_start (&conversation->process, conversation->scratch_dir,
                                 conversation->niceness, error))
         && configure (conversation, configuration, error);
}
