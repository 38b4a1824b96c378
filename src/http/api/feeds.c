/* The feeds that are polled. One added here is not `by_owner`, so it reaches public addresses
 * alone. */
#include "ingest/sources/feeds.h"
#include "base/text.h"
#include "http/routes.h"
#include "ingest/sources/opml.h"

static gboolean
reply_with_feed (NewsWebRequest *request, GError **error)
{
  g_autoptr (NewsFeed) feed = news_feed_load (request->store, request->subject, error);
  return feed != NULL && news_reply_json (request, news_feed_json (request->store, feed));
}

/* Both leave @choice alone if the field is missing. */
static void
read_flag (const NewsWebRequest *request, const char *key, gboolean *choice)
{
  if (g_hash_table_contains (request->fields, key))
    *choice = news_request_flag (request, key);
}

static void
read_text (const NewsWebRequest *request, const char *key, char **choice)
{
  if (g_hash_table_contains (request->fields, key))
    news_text_replace (choice, g_strdup (news_request_text (request, key)));
}

gboolean
news_get_feeds (NewsWebRequest *request, GError **error)
{
  g_autoptr (GPtrArray) feeds = news_feeds_list (request->store, error);
  json_t *list = feeds != NULL ? json_array () : NULL;
  for (guint i = 0; feeds != NULL && i < feeds->len; i++)
    json_array_append_new (list, news_feed_json (request->store, feeds->pdata[i]));
  return news_reply_list (request, "feeds", list);
}

gboolean
news_post_feed (NewsWebRequest *request, GError **error)
{
  NewsStore *store = request->store;
  gboolean wants_enclosures = TRUE;
  read_flag (request, "enclosures", &wants_enclosures);
  NewsFeedWish wish = { .url = news_request_need (request, "url", error),
                        .name = news_request_text (request, "name"),
                        .folder = news_request_text (request, "folder"),
                        .zone = news_request_text (request, "zone"),
                        .schedule = news_request_text (request, "every"),
                        .wants_pages = news_request_flag (request, "full"),
                        .skips_enclosures = !wants_enclosures,
                        .keeps_old = TRUE };
  if (wish.url == NULL || !news_store_begin (store, error))
    return FALSE;
  request->subject = news_feed_add (store, &wish, error);
  request->status = MHD_HTTP_CREATED;
  return news_store_finish (store, request->subject != 0, error)
         && reply_with_feed (request, error);
}

/* The address stays: the owner's trust and a login were given for that one. */
gboolean
news_patch_feed (NewsWebRequest *request, GError **error)
{
  NewsStore *store = request->store;
  if (news_request_text (request, "url") != NULL)
    return news_fail (error, NEWS_ERROR_USAGE,
                      "A feed's address cannot be changed; add the new one, and remove this one");
  if (!news_store_begin (store, error))
    return FALSE;
  g_autoptr (NewsFeed) feed = news_feed_load (store, request->subject, error);
  if (feed != NULL)
    {
      read_text (request, "name", &feed->name);
      read_text (request, "folder", &feed->folder);
      read_text (request, "every", &feed->schedule);
      read_text (request, "zone", &feed->zone);
      read_flag (request, "full", &feed->wants_pages);
      read_flag (request, "enclosures", &feed->wants_enclosures);
    }
  return news_store_finish (store, feed != NULL && news_feed_change (store, feed, error), error)
         && reply_with_feed (request, error);
}

/* Makes it due, and leaves the polling to the service, so that no request waits on a publisher. */
gboolean
news_post_poll (NewsWebRequest *request, GError **error)
{
  NewsStore *store = request->store;
  if (!news_store_begin (store, error))
    return FALSE;
  g_autoptr (NewsFeed) feed = news_feed_load (store, request->subject, error);
  request->status = MHD_HTTP_ACCEPTED;
  return news_store_finish (store, feed != NULL && news_feed_change (store, feed, error), error)
         && news_links_revive (store, request->subject, error) && reply_with_feed (request, error);
}

gboolean
news_delete_feed (NewsWebRequest *request, GError **error)
{
  return news_feed_remove (request->store, request->subject, error);
}

gboolean
news_get_opml (NewsWebRequest *request, GError **error)
{
  g_autoptr (GPtrArray) feeds = news_feeds_list (request->store, error);
  return feeds != NULL
         && news_reply_string (request, news_opml_write (request->store, feeds, FALSE),
                               "text/x-opml; charset=utf-8", "feeds.opml");
}

/* A file that cannot be read to its end adds nothing. */
gboolean
news_post_opml (NewsWebRequest *request, GError **error)
{
  if (request->body == NULL)
    return news_fail (error, NEWS_ERROR_INVALID, "The file is empty");
  g_autoptr (GBytes) bytes = g_bytes_new_static (request->body->str, request->body->len);
  g_autoptr (json_t) refused = json_array ();
  NewsOpmlImport import = { request->store, .refused = refused };
  return news_store_begin (request->store, error)
         && news_store_finish (request->store, news_opml_import (&import, bytes, error), error)
         && news_reply_json (request, json_pack ("{si si sO}", "added", import.added, "known",
                                                 import.known, "refused", refused));
}
