#include "ingest/worker/replies.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define FLUSH_SIZE (128 * 1024)
#define FLUSH_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)

void
news_replies_flush (NewsReplies *replies)
{
  if (news_channel_flush (replies->channel, -1) != NEWS_CHANNEL_DONE)
    _exit (0);
  replies->last_flush = g_get_monotonic_time ();

  /* Pages already read would count as this process's memory; they come back if touched again. */
  if (replies->input_is_mapped)
    madvise ((void *) g_bytes_get_data (replies->input, NULL), g_bytes_get_size (replies->input),
             MADV_DONTNEED);
}

static gboolean
flush_is_due (const NewsReplies *replies)
{
  return news_channel_unsent (replies->channel) >= FLUSH_SIZE
         || g_get_monotonic_time () - replies->last_flush >= FLUSH_INTERVAL;
}

static void
end_message (NewsReplies *replies)
{
  news_channel_end (replies->channel);
  if (flush_is_due (replies))
    news_replies_flush (replies);
}

static void
show_alive (NewsSink *sink)
{
  NewsReplies *replies = (NewsReplies *) sink;
  if (!flush_is_due (replies))
    return;
  news_channel_begin (replies->channel, NEWS_REPLY_ALIVE);
  end_message (replies);
}

/* The scratch folder is the working directory, and the pipeline is given only names in it. */
static char *
new_file_name (NewsReplies *replies)
{
  return g_strdup_printf (NEWS_REPLY_FILE_PREFIX "%" G_GUINT64_FORMAT, replies->files_made++);
}

static char *
write_file (NewsReplies *replies, GBytes *bytes, GError **error)
{
  g_autofree char *name = new_file_name (replies);
  const char *data = g_bytes_get_data (bytes, NULL);
  gsize left = g_bytes_get_size (bytes);
  FILE *file = fopen (name, "wbe");
  for (gsize size; file != NULL && left > 0; data += size, left -= size)
    {
      size = MIN (left, NEWS_MAX_CARRIED_BYTES);
      if (fwrite (data, 1, size, file) != size)
        break;
      show_alive (&replies->sink);
    }
  if (file != NULL && fclose (file) == 0 && left == 0)
    return g_steal_pointer (&name);
  news_fail_errno (error, "Cannot write a temporary file");
  return NULL;
}

/* A reader may use the same paths for its next story, before the pipeline has taken these. */
static gboolean
set_parts_aside (NewsReplies *replies, NewsRecord *record, GError **error)
{
  g_autoptr (GHashTable) moved = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  for (guint i = 0; i < record->parts->len; i++)
    {
      NewsPart *part = record->parts->pdata[i];
      char *name = g_hash_table_lookup (moved, part->path);
      if (name == NULL)
        {
          name = new_file_name (replies);
          g_hash_table_insert (moved, g_strdup (part->path), name);
          if (rename (part->path, name) != 0)
            return news_fail_errno (error, "Cannot keep %s", part->name);
        }
      news_text_replace (&part->path, g_strdup (name));
    }
  return TRUE;
}

/* The pipeline has the whole input already, so that is not sent back. */
static gboolean
settle_original (NewsReplies *replies, const NewsInput *input, NewsRecord *record, GError **error)
{
  if (record->original == NULL && news_record_find_part (record, "original") == NULL)
    record->original = g_bytes_ref (input->bytes);
  gboolean repeats = record->original != NULL && record->original == replies->last_original;
  replies->sharing = repeats ? MIN (replies->sharing + 1, NEWS_SHARING_GOES_ON) : NEWS_SHARING_NONE;
  g_clear_pointer (&replies->last_original, g_bytes_unref);
  if (record->original == NULL)
    return TRUE;
  replies->last_original = g_bytes_ref (record->original);

  if (record->original != replies->input && replies->sharing != NEWS_SHARING_GOES_ON)
    {
      if (g_bytes_get_size (record->original) <= NEWS_MAX_CARRIED_BYTES)
        return TRUE;
      g_autofree char *name = write_file (replies, record->original, error);
      if (name == NULL)
        return FALSE;
      news_record_add_part (record, "original", name);
    }
  g_clear_pointer (&record->original, g_bytes_unref);
  return TRUE;
}

void
news_replies_record (NewsReplies *replies, NewsRecord *record)
{
  news_analyse (replies->analyser, record);
  GString *out = news_channel_begin (replies->channel, NEWS_REPLY_RECORD);
  news_put_number (out, !replies->has_siblings);
  news_put_number (out, replies->sharing);
  news_record_pack (record, NEWS_PACK_EVERYTHING, out);
  news_record_free (record);
  end_message (replies);
}

static void
release_held (NewsReplies *replies)
{
  if (replies->held != NULL)
    news_replies_record (replies, g_steal_pointer (&replies->held));
}

static gboolean
add_record (NewsSink *sink, const NewsInput *input, NewsRecord *taken, GError **error)
{
  NewsReplies *replies = (NewsReplies *) sink;
  g_autoptr (NewsRecord) record = taken;
  replies->has_siblings |= replies->held != NULL;
  release_held (replies);
  if ((record->parts != NULL && !set_parts_aside (replies, record, error))
      || !settle_original (replies, input, record, error))
    return FALSE;

  if (replies->has_siblings)
    news_replies_record (replies, g_steal_pointer (&record));
  else
    replies->held = g_steal_pointer (&record);
  return TRUE;
}

/* Sends @head and then @bytes, which may be NULL, as a payload. */
static gboolean
send_with_payload (NewsReplies *replies, NewsReply kind, const GString *head, GBytes *bytes,
                   GError **error)
{
  release_held (replies);
  replies->has_siblings = TRUE;

  gsize size = 0;
  const void *data = bytes != NULL ? g_bytes_get_data (bytes, &size) : NULL;
  g_autofree char *file = NULL;
  if (size > NEWS_MAX_CARRIED_BYTES && (file = write_file (replies, bytes, error)) == NULL)
    return FALSE;

  GString *out = news_channel_begin (replies->channel, kind);
  g_string_append_len (out, head->str, head->len);
  news_put_text (out, file);
  if (file == NULL)
    news_put_run (out, data, size);
  end_message (replies);
  return TRUE;
}

static gboolean
refuse (NewsSink *sink, const char *name, gint64 line, GBytes *raw, const char *reason,
        GError **error)
{
  NewsReplies *replies = (NewsReplies *) sink;
  g_autoptr (GString) head = g_string_new (NULL);
  news_put_text (head, name);
  news_put_number (head, line);
  news_put_text (head, reason);
  replies->has_siblings |= line > 0;
  return send_with_payload (replies, NEWS_REPLY_REFUSAL, head, raw, error);
}

static gboolean
defer (NewsSink *sink, const NewsInput *input, GError **error)
{
  NewsReplies *replies = (NewsReplies *) sink;
  g_autoptr (GString) head = g_string_new (NULL);
  news_put_description (head, input);
  replies->has_siblings |= input->first_line > 0;
  return send_with_payload (replies, NEWS_REPLY_DEFER, head, input->bytes, error);
}

void
news_replies_init (NewsReplies *replies, NewsChannel *channel, const char *scratch_dir)
{
  *replies = (NewsReplies){ .sink = { .add = add_record,
                                      .refuse = refuse,
                                      .defer = defer,
                                      .alive = show_alive,
                                      .scratch_dir = scratch_dir },
                            .channel = channel };
}

void
news_replies_end (NewsReplies *replies, const GError *error)
{
  if (error != NULL)
    g_clear_pointer (&replies->held, news_record_free);
  release_held (replies);
  g_clear_pointer (&replies->last_original, g_bytes_unref);
  replies->sharing = NEWS_SHARING_NONE;
  replies->input = NULL;
  replies->input_is_mapped = FALSE;

  news_put_error (news_channel_begin (replies->channel, NEWS_REPLY_END), error);
  end_message (replies);
}
