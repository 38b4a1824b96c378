/* The briefing of a search or view, as JSON. */
#include "render/briefing.h"

#include "http/api/items.h"
#include "http/api/selection.h"
#include "http/routes.h"
#include "render/item-json.h"

/* No query says what a view holds. */
static char *
query_for (const NewsSelection *selection, const NewsItem *leader)
{
  g_autofree char *condition = g_strconcat ("connector:", leader->connector.text, NULL);
  return selection->within == NULL
             ? news_query_edit (selection->query, NEWS_QUERY_ADD, condition, NULL)
             : NULL;
}

static json_t *
entry_json (const NewsWebRequest *request, const NewsSet *items, const GPtrArray *queries,
            gint64 number, GError **error)
{
  NewsStore *store = request->store;
  g_autoptr (NewsItem) leader = news_item_load (store, number, error);
  g_auto (NewsCoverage) coverage = { 0 };
  json_t *event =
      leader != NULL && news_coverage_measure (&coverage, store, leader, items, queries, error)
          ? news_event_json (store, leader->entry.event, error)
          : NULL;
  if (event == NULL)
    return NULL;
  json_t *lead = news_item_json (store, leader);
  json_object_set_new (lead, "snippet", news_selection_snippet (request, leader));
  g_autofree char *began = news_day_format (coverage.first_day);
  g_autofree char *ended = news_day_format (coverage.last_day);
  g_autofree char *query = query_for (&request->selection, leader);
  return json_pack ("{so so si si ss? ss? so so so}", "event", event, "lead", lead, "count",
                    coverage.items, "reports", coverage.reports, "began", began, "ended", ended,
                    "sources", news_json_texts (coverage.sources), "subscriptions",
                    news_json_texts (coverage.askers), "query", news_json_text (query));
}

gboolean
news_get_briefing (NewsWebRequest *request, GError **error)
{
  guint limit = NEWS_BRIEFING_EVENTS, skip = 0;
  if (!news_request_number (request, "limit", 1, NEWS_DIGEST_LIMIT, &limit, error)
      || !news_request_number (request, "skip", 0, G_MAXINT, &skip, error))
    return FALSE;
  g_autoptr (GPtrArray) queries = news_selection_queries (request);
  g_autoptr (NewsSet) items = news_selection_items (request, error);
  g_autoptr (GArray) leaders =
      items != NULL ? news_briefing_leaders (request->store, items, queries, error) : NULL;
  if (leaders == NULL)
    return FALSE;

  g_autoptr (json_t) entries = json_array ();
  for (guint i = skip; i < MIN (leaders->len, skip + limit); i++)
    if (json_array_append_new (entries, entry_json (request, items, queries,
                                                    g_array_index (leaders, gint64, i), error))
        != 0)
      return FALSE;
  return news_reply_json (request, json_pack ("{sI si sO}", "items",
                                              (json_int_t) roaring_bitmap_get_cardinality (items),
                                              "events", leaders->len, "entries", entries));
}
