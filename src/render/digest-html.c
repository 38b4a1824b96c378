/* digest.html and briefing.html: one page with no scripts, which loads nothing but the items' own
 * parts. */
#include "blobs/blobs.h"
#include "render/digest-parts.h"

static const char head[] =
    "<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta name=\"color-scheme\" content=\"light dark\">\n"
    "<meta name=\"referrer\" content=\"no-referrer\">\n"
    "<style>\n"
    "body { font: 1rem/1.55 system-ui, sans-serif; max-width: 48rem; margin: 2rem auto;"
    " padding: 0 1rem; overflow-wrap: anywhere }\n"
    "section { border-top: 1px solid #8886; margin-top: 2rem }\n"
    "h2 { font-size: 1.3rem; margin: 1rem 0 0 }\n"
    "h3 { font-size: 1rem; margin: 0 }\n"
    "article { display: flow-root; margin: 1.2rem 0 }\n"
    "p { margin: .25rem 0; white-space: pre-line }\n"
    ".about { font-size: .875rem; opacity: .75 }\n"
    "img { float: right; max-width: 40%; max-height: 14rem; margin: 0 0 .5rem 1rem }\n"
    "blockquote { margin: .25rem 0; padding-left: .75rem; border-left: 3px solid #8888 }\n"
    "audio { width: 100% }\n"
    "</style>\n";

/* An address with a fragment is a page of the reader, and any other a file. */
static gboolean
is_page (const char *url)
{
  return strchr (url, '#') != NULL;
}

/* Returns: (transfer full): the item's address, at the moment at which its passage is spoken. */
static char *
url_of (const NewsDigest *digest, const NewsItem *item)
{
  g_autofree char *url = news_digest_url (digest, item, NULL);
  const NewsSnippet *passage = g_hash_table_lookup (digest->passages, item);
  return passage == NULL || passage->millisecond < 0
             ? g_steal_pointer (&url)
             : g_strdup_printf ("%s%s=%d", url, is_page (url) ? "?at" : "#t",
                                (int) (passage->millisecond / 1000));
}

/* Returns: (transfer full) (nullable): the item's thumbnail as a data: URL. */
static char *
embed_thumbnail (NewsStore *store, const NewsItem *item)
{
  g_autoptr (NewsBlob) blob = news_part_open (store, item->entry.version, "thumbnail.jpg", NULL);
  if (blob == NULL)
    return NULL;

  g_autofree guchar *picture = g_malloc (news_blob_size (blob));
  gssize size = news_blob_read (blob, picture, news_blob_size (blob), 0, NULL);
  g_autofree char *encoded = size > 0 ? g_base64_encode (picture, size) : NULL;
  return encoded != NULL ? g_strconcat ("data:image/jpeg;base64,", encoded, NULL) : NULL;
}

static void
write_media (NewsDigest *digest, const NewsItem *item, const char *url)
{
  g_autofree char *whole = news_digest_url (digest, item, NULL);
  if (item->entry.type == NEWS_TYPE_AUDIO && !is_page (whole))
    news_digest_markup (digest, "<audio controls preload=\"none\" src=\"%s\"></audio>\n", url);
  else if (item->entry.type == NEWS_TYPE_IMAGE || item->entry.type == NEWS_TYPE_VIDEO)
    {
      g_autofree char *thumbnail =
          digest->options->embeds_pictures ? embed_thumbnail (digest->store, item) : NULL;
      thumbnail = thumbnail ?: news_digest_url (digest, item, "thumbnail.jpg");

      news_digest_markup (digest,
                          "<a href=\"%s\"><img loading=\"lazy\" src=\"%s\" alt=\"%s\"></a>\n", url,
                          thumbnail, item->record->found.title);
    }
}

static void
write_passage (NewsDigest *digest, const NewsSnippet *passage)
{
  g_autofree char *moment = news_passage_moment (passage);
  g_autoptr (GPtrArray) stretches = news_stretches (passage->text, passage->hits);

  news_digest_markup (digest, "<blockquote>%s", moment);
  for (guint i = 0; i < stretches->len; i++)
    news_digest_markup (digest, i % 2 == 1 ? "<mark>%s</mark>" : "%s",
                        (const char *) stretches->pdata[i]);
  news_digest_markup (digest, "</blockquote>\n");
}

static void
write_item (NewsDigest *digest, const NewsItem *item)
{
  g_autofree char *url = url_of (digest, item);
  g_autofree char *line = news_digest_item_line (digest, item);
  const char *text = news_digest_item_text (digest, item);
  const char *address = news_digest_web_address (item);

  news_digest_markup (digest, "<article lang=\"%s\">\n", item->record->found.language ?: "");
  news_digest_markup (digest, "<h3><a href=\"%s\">%s</a></h3>\n<p class=\"about\">%s</p>\n", url,
                      item->record->found.title, line);
  write_media (digest, item, url);
  if (g_hash_table_contains (digest->passages, item))
    write_passage (digest, g_hash_table_lookup (digest->passages, item));
  if (text != NULL)
    news_digest_markup (digest, "<p>%s</p>\n", text);
  if (address != NULL)
    news_digest_markup (digest, "<p class=\"about\"><a href=\"%s\">%s</a></p>\n", address, address);
  news_digest_markup (digest, "</article>\n");
}

static void
write_event (NewsDigest *digest, const GPtrArray *event)
{
  const NewsItem *first = event->pdata[0];
  g_autofree char *line = news_digest_event_line (digest, event);

  news_digest_markup (digest, "<section id=\"%s\">\n<h2>%s</h2>\n<p class=\"about\">%s</p>\n",
                      first->connector.text, first->event_name, line);
  for (guint i = 0; i < event->len; i++)
    write_item (digest, event->pdata[i]);
  news_digest_markup (digest, "</section>\n");
}

static void
write_pages (NewsDigest *digest)
{
  const GPtrArray *pages = digest->options->pages;

  if (pages == NULL || pages->len < 2)
    return;
  news_digest_markup (digest, "<nav>\n");
  for (guint i = 0; i < pages->len; i++)
    if (i == digest->options->page)
      news_digest_markup (digest, "<b>%u</b>\n", i + 1);
    else
      news_digest_markup (digest, "<a href=\"%s\">%u</a>\n", (const char *) pages->pdata[i], i + 1);
  news_digest_markup (digest, "</nav>\n");
}

void
news_digest_write_html (NewsDigest *digest)
{
  g_autofree char *title = news_digest_title (digest);
  g_autofree char *extent = news_digest_extent (digest);

  news_digest_markup (digest, "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n",
                      digest->words->language);
  g_string_append (digest->out, head);
  news_digest_markup (
      digest, "<title>%s</title>\n</head>\n<body>\n<h1>%s</h1>\n<p class=\"about\">%s</p>\n", title,
      title, extent);
  write_pages (digest);
  for (guint i = 0; news_digest_is_briefing (digest->options->kind) && i < digest->items->len; i++)
    write_item (digest, digest->items->pdata[i]);
  for (guint i = 0; i < digest->events->len; i++)
    write_event (digest, digest->events->pdata[i]);
  news_digest_markup (digest, "</body>\n</html>\n");
}
