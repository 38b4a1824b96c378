/* digest.txt and playlist.m3u: both go event by event, in time order. Also briefing.txt. */
#include "base/text.h"
#include "render/digest-parts.h"

static void
write_indented (GString *out, const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text ?: "", "\n", -1);

  for (guint i = 0; lines[i] != NULL; i++)
    g_string_append_printf (out, "%s%s\n", lines[i][0] != '\0' ? "  " : "", lines[i]);
}

static void
write_item (NewsDigest *digest, const char *bullet, const NewsItem *item)
{
  const NewsSnippet *passage = g_hash_table_lookup (digest->passages, item);
  g_autofree char *moment = passage != NULL ? news_passage_moment (passage) : NULL;
  g_autofree char *line = news_digest_item_line (digest, item);
  g_autofree char *link = digest->options->link (item, NULL, digest->options->link_data);

  g_string_append_printf (digest->out, "\n%s %s\n", bullet, item->record->found.title);
  write_indented (digest->out, line);
  if (passage != NULL)
    g_string_append_printf (digest->out, "  > %s%s\n", moment, passage->text);
  write_indented (digest->out, news_digest_item_text (digest, item));
  write_indented (digest->out, news_digest_web_address (item));
  write_indented (digest->out, link);
}

void
news_digest_write_text (NewsDigest *digest)
{
  g_autofree char *title = news_digest_title (digest);
  g_autofree char *extent = news_digest_extent (digest);

  g_string_append_printf (digest->out, "# %s\n%s\n", title, extent);
  for (guint i = 0; news_digest_is_briefing (digest->options->kind) && i < digest->items->len; i++)
    {
      g_autofree char *number = g_strdup_printf ("%u.", i + 1);

      write_item (digest, number, digest->items->pdata[i]);
    }
  for (guint i = 0; i < digest->events->len; i++)
    {
      const GPtrArray *event = digest->events->pdata[i];
      g_autofree char *line = news_digest_event_line (digest, event);

      g_string_append_printf (digest->out, "\n\n## %s\n%s\n",
                              ((const NewsItem *) event->pdata[0])->event_name, line);
      for (guint j = 0; j < event->len; j++)
        write_item (digest, "*", event->pdata[j]);
    }
}

static void
write_track (NewsDigest *digest, const NewsItem *item)
{
  /* A second line would be played as a file. */
  g_autofree char *title = news_text_tidy_line (item->record->found.title);
  const NewsSnippet *passage = g_hash_table_lookup (digest->passages, item);
  /* Subtitles may run on past the end. */
  int start = passage != NULL && passage->millisecond < 1000 * (item->record->duration - 1)
                  ? passage->millisecond / 1000
                  : 0;
  g_autofree char *moment = start > 0 ? news_passage_moment (passage) : g_strdup ("");
  g_autofree char *excerpt =
      start > 0 ? g_strdup_printf ("from-%ds.%s", start, news_type_extension (item->entry.type))
                : NULL;
  g_autofree char *link = digest->options->link (item, excerpt, digest->options->link_data);
  int seconds =
      item->record->duration > 0 ? MAX ((int) (item->record->duration + 0.5) - start, 1) : -1;

  g_string_append_printf (digest->out, "#EXTINF:%d,%s%s\n%s\n", seconds, moment, title ?: "", link);
}

void
news_digest_write_playlist (NewsDigest *digest)
{
  g_autofree char *title = news_digest_title (digest);
  g_autofree char *extent = news_digest_extent (digest);

  g_string_append_printf (digest->out, "#EXTM3U\n#PLAYLIST:%s\n# %s\n", title, extent);
  for (guint i = 0; i < digest->events->len; i++)
    {
      const GPtrArray *event = digest->events->pdata[i];

      for (guint j = 0; j < event->len; j++)
        write_track (digest, event->pdata[j]);
    }
}
