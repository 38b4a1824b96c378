/* The modes of a search: the list of hits, and the digests formed from them. */
#include "http/api/selection.h"
#include "http/routes.h"
#include "render/item-json.h"
#include "render/table.h"

static gboolean
append_row (json_t *row, gpointer rows, GError **error G_GNUC_UNUSED)
{
  return json_array_append (rows, row) == 0;
}

gboolean
news_get_items (NewsWebRequest *request, GError **error)
{
  g_autoptr (GArray) page = news_selection_page (request, NEWS_ORDER_RANK, error);
  if (page == NULL)
    return FALSE;
  g_autoptr (json_t) items = json_array ();
  NewsColumnChoice choice = { news_request_text (request, "fields"),
                              .query = request->selection.query };
  if (choice.fields != NULL)
    {
      g_autoptr (NewsItemTable) table =
          news_item_table_new (request->store, page, &choice, FALSE, error);
      return table != NULL && news_item_table_each (table, append_row, items, error)
             && news_reply_json (
                 request, json_pack ("{sO sO}", "items", items, "next", request->selection.next));
    }
  for (guint i = 0; i < page->len; i++)
    {
      g_autoptr (NewsItem) item =
          news_item_load (request->store, g_array_index (page, gint64, i), error);
      if (item == NULL)
        return FALSE;
      json_t *object = news_item_json (request->store, item);
      if (news_request_flag (request, "snippets"))
        json_object_set_new (object, "snippet", news_selection_snippet (request, item));
      json_array_append_new (items, object);
    }

  g_autofree char *suggestion = NULL;
  if (page->len == 0
      && !news_query_suggest (request->store, request->selection.query, &suggestion, error))
    return FALSE;
  return news_reply_json (request, json_pack ("{sO sO ss*}", "items", items, "next",
                                              request->selection.next, "suggestion", suggestion));
}

gboolean
news_get_digest (NewsWebRequest *request, GError **error)
{
  if (news_is_among (request->values[0], "table.csv table.xlsx"))
    return news_get_table (request, error);
  if (g_str_equal (request->values[0], "package.zip"))
    return news_get_package (request, error);
  NewsDigestKind kind = news_digest_named (request->values[0]);
  if (kind == NEWS_N_DIGESTS)
    return news_fail (error, NEWS_ERROR_NOT_FOUND,
                      "The digests are digest.txt, digest.html, briefing.txt, briefing.html, "
                      "table.csv, table.xlsx, package.zip, playlist.m3u and feed.xml");
  g_autoptr (NewsSet) items = news_selection_items (request, error);
  NewsDigestOptions options = news_digest_options (request, kind);
  g_autoptr (GPtrArray) queries = news_selection_queries (request);
  options.queries = queries;
  options.quotes_only_speech = !news_digest_is_briefing (kind) && !news_digest_is_html (kind);
  return items != NULL
         && news_request_number (request, "limit", 1, NEWS_DIGEST_LIMIT, &options.max_events, error)
         && news_reply_digest (request, kind, news_digest (request->store, items, &options, error));
}
