/* The feeds that are polled. One added here is not `by_owner`, so it reaches public addresses
 * alone. */
#include "ingest/sources/feeds.h"
#include "http/routes.h"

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
  NewsFeedWish wish = { .url = news_request_need (request, "url", error),
                        .name = news_request_text (request, "name"),
                        .zone = news_request_text (request, "zone"),
                        .schedule = news_request_text (request, "every"),
                        .wants_pages = news_request_flag (request, "full"),
                        .keeps_old = TRUE };
  if (wish.url == NULL || !news_store_begin (store, error))
    return FALSE;
  gint64 number = news_feed_add (store, &wish, error);
  g_autoptr (NewsFeed) feed =
      news_store_finish (store, number != 0, error) ? news_feed_load (store, number, error) : NULL;
  request->status = MHD_HTTP_CREATED;
  return feed != NULL && news_reply_json (request, news_feed_json (store, feed));
}

gboolean
news_delete_feed (NewsWebRequest *request, GError **error)
{
  gint64 feed = news_feed_find (request->store, request->values[0], error);
  return feed != 0 && news_feed_remove (request->store, feed, error);
}
