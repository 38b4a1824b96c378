/* feed.xml: Atom (RFC 4287), newest first. An entry keeps its id for ever, and its `updated` moves
 * when its content does. */
#include "render/digest-parts.h"

#include <time.h>

static const char *const media_types[NEWS_N_TYPES] = {
  [NEWS_TYPE_TEXT] = "text/plain",
  [NEWS_TYPE_IMAGE] = "image/jpeg",
  [NEWS_TYPE_AUDIO] = "audio/mpeg",
  [NEWS_TYPE_VIDEO] = "video/x-flv",
};

static void
write_time (NewsDigest *digest, const char *element, time_t seconds)
{
  struct tm utc = { 0 };
  char text[32];

  gmtime_r (&seconds, &utc);
  strftime (text, sizeof text, "%4Y-%m-%dT%H:%M:%SZ", &utc);
  news_digest_markup (digest, "<%s>%s</%s>\n", element, text, element);
}

static void
write_links (NewsDigest *digest, const NewsItem *item)
{
  g_autofree char *url = news_digest_url (digest, item, NULL);
  const char *media_type = media_types[item->entry.type];
  const char *address = news_digest_web_address (item);

  news_digest_markup (digest, "<link rel=\"alternate\" type=\"%s\" href=\"%s\"/>\n", media_type,
                      url);
  if (item->entry.type != NEWS_TYPE_TEXT)
    news_digest_markup (digest,
                        "<link rel=\"enclosure\" type=\"%s\" length=\"%" G_GUINT64_FORMAT
                        "\" href=\"%s\"/>\n",
                        media_type, item->entry.size, url);
  if (address != NULL)
    news_digest_markup (digest, "<link rel=\"via\" href=\"%s\"/>\n", address);
}

static void
write_entry (NewsDigest *digest, const NewsItem *item)
{
  const NewsRecord *record = item->record;

  news_digest_markup (digest, "<entry>\n<id>urn:newsfs:item:%s</id>\n<title>%s</title>\n",
                      item->id.text, record->found.title);
  write_time (digest, "updated", item->entry.mtime);
  if (record->found.date.day != 0)
    write_time (digest, "published", news_date_to_unix (&record->found.date));
  if (record->source != NULL)
    news_digest_markup (digest, "<author><name>%s</name></author>\n", record->source);
  if (record->found.category != NULL)
    news_digest_markup (digest, "<category term=\"%s\"/>\n", record->found.category);
  write_links (digest, item);
  const NewsDigestOptions *options = digest->options;
  g_autofree char *own =
      options->describe ? options->describe (item, options->describe_data) : NULL;
  const NewsSnippet *passage = g_hash_table_lookup (digest->passages, item);
  g_autofree char *moment = passage != NULL ? news_passage_moment (passage) : NULL;
  g_autofree char *quoted = passage != NULL ? g_strconcat ("> ", moment, passage->text, "\n\n",
                                                           record->found.abstract, NULL)
                                            : NULL;
  const char *summary = own ?: quoted ?: record->found.abstract;
  if (summary != NULL)
    news_digest_markup (digest, "<summary type=\"text\">%s</summary>\n", summary);
  if (options->full_text && own == NULL && record->body != NULL)
    news_digest_markup (digest, "<content type=\"text\">%s</content>\n", record->body);
  news_digest_markup (digest, "</entry>\n");
}

void
news_digest_write_feed (NewsDigest *digest)
{
  g_autofree char *title = news_digest_title (digest);
  g_autofree char *name = g_uri_escape_string (title, NULL, FALSE);
  g_autofree char *extent = news_digest_extent (digest);
  gint64 updated = 0;

  for (guint i = 0; i < digest->items->len; i++)
    updated = MAX (updated, ((const NewsItem *) digest->items->pdata[i])->entry.mtime);

  news_digest_markup (digest,
                      "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n"
                      "<feed xmlns=\"http://www.w3.org/2005/Atom\">\n"
                      "<id>urn:newsfs:feed:%s</id>\n<title>%s</title>\n<subtitle>%s</subtitle>\n"
                      "<author><name>newsfs</name></author>\n",
                      name, title, extent);
  write_time (digest, "updated", updated);
  for (guint i = 0; i < digest->items->len; i++)
    write_entry (digest, digest->items->pdata[i]);
  news_digest_markup (digest, "</feed>\n");
}
