/* All the hits of a search, as their number or as a table. */
#include "export/workbook.h"
#include "http/api/selection.h"
#include "http/routes.h"

gboolean
news_get_count (NewsWebRequest *request, GError **error)
{
  g_autoptr (NewsSet) items = news_selection_items (request, error);
  return items != NULL
         && news_reply_json (
             request,
             json_pack ("{sI}", "count", (json_int_t) roaring_bitmap_get_cardinality (items)));
}

gboolean
news_get_table (NewsWebRequest *request, GError **error)
{
  const NewsSelection *selection = &request->selection;
  guint order = NEWS_ORDER_NEWEST, limit = 0;
  if (!news_request_choice (request, "sort", news_order_names, &order, error)
      || !news_request_number (request, "limit", 1, G_MAXINT, &limit, error))
    return FALSE;
  NewsColumnChoice choice = { news_request_text (request, "fields"),
                              news_request_flag (request, "full") };
  if (choice.fields != NULL || news_request_text (request, "q") != NULL)
    choice.query = selection->query;
  g_autoptr (GArray) hits =
      news_query_page (request->store, selection->query, selection->within, order, limit, error);
  g_autoptr (NewsItemTable) table =
      hits != NULL ? news_item_table_new (request->store, hits, &choice, TRUE, error) : NULL;
  if (table == NULL)
    return FALSE;
  const char *name = request->values[0];
  if (g_str_has_suffix (name, ".csv"))
    return news_reply_bytes (request, news_item_table_csv (table, error), news_media_type_of (name),
                             name);
  g_autofree char *path = news_download_path (name, error);
  return path != NULL
         && news_reply_download (request, path, news_workbook_of_items (path, table, NULL, error),
                                 NEWS_WORKBOOK_TYPE, error);
}
