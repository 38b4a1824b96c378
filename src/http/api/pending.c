/* What waits for an admin's decision, as counts. */
#include "catalogue/holds.h"
#include "http/routes.h"
#include "ingest/inbox/client.h"
#include "ingest/inbox/rejected.h"
#include "ingest/sources/feeds.h"

static json_int_t
count_applications (const json_t *accounts)
{
  json_int_t count = 0;
  for (gsize i = 0; i < json_array_size (accounts); i++)
    count += json_is_object (json_object_get (json_array_get (accounts, i), "application"));
  return count;
}

static json_int_t
count_failing (const GPtrArray *feeds)
{
  json_int_t count = 0;
  for (guint i = 0; i < feeds->len; i++)
    {
      const NewsFeed *feed = feeds->pdata[i];
      count += feed->failures > 0 || feed->is_gone;
    }
  return count;
}

gboolean
news_get_pending (NewsWebRequest *request, GError **error)
{
  NewsStore *store = request->store;
  g_autoptr (json_t) accounts = news_accounts_json (store, error);
  g_autoptr (GPtrArray) feeds = accounts != NULL ? news_feeds_list (store, error) : NULL;
  g_autoptr (GPtrArray) held =
      feeds != NULL ? news_holds_list (store, NEWS_STATE_QUARANTINED, error) : NULL;
  if (held == NULL)
    return FALSE;
  g_autoptr (json_t) inbox = news_inbox_report (request->server->store_dir);
  return news_reply_json (
      request, json_pack ("{sI sI sI sI sI}", "applications", count_applications (accounts),
                          "quarantined", (json_int_t) held->len, "incomplete",
                          (json_int_t) json_array_size (json_object_get (inbox, "incomplete")),
                          "rejected", (json_int_t) news_rejected_count (request->server->store_dir),
                          "failing_feeds", count_failing (feeds)));
}
