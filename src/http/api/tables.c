/* All the hits of a search, as their number or as a table. */
#include "http/api/tables.h"

#include "base/files.h"
#include "http/api/selection.h"
#include "http/routes.h"

gboolean
news_reply_workbook (NewsWebRequest *request, const NewsItemTable *table, const NewsReport *report,
                     gboolean with_items, GError **error)
{
  g_autofree char *folder = g_dir_make_tmp ("newsfs-XXXXXX", error);
  if (folder == NULL)
    return FALSE;
  g_autofree char *name = g_strconcat (table != NULL ? "table" : report->kind, ".xlsx", NULL);
  g_autofree char *path = g_build_filename (folder, name, NULL);
  gboolean is_written =
      table != NULL
          ? news_workbook_of_items (path, table, NULL, error)
          : news_workbook_of_report (path, report, with_items ? request->store : NULL, error);
  g_autoptr (GMappedFile) file = is_written ? g_mapped_file_new (path, FALSE, error) : NULL;
  news_remove_tree (folder, NULL);
  if (file == NULL)
    return FALSE;
  NewsContent *content =
      news_content_for_bytes (g_mapped_file_get_bytes (file), NEWS_WORKBOOK_TYPE);
  news_content_set_download (content, name);
  return news_reply (request, content);
}

gboolean
news_get_count (NewsWebRequest *request, GError **error)
{
  g_auto (NewsSelection) selection = { 0 };
  g_autoptr (NewsSet) items = news_selection_read_items (&selection, request, error);
  return items != NULL
         && news_reply_json (
             request,
             json_pack ("{sI}", "count", (json_int_t) roaring_bitmap_get_cardinality (items)));
}

gboolean
news_get_table (NewsWebRequest *request, GError **error)
{
  g_auto (NewsSelection) selection = { 0 };
  guint order = NEWS_ORDER_NEWEST, limit = 0;
  if (!news_selection_read (&selection, request, error)
      || !news_request_choice (request, "sort", news_order_names, &order, error)
      || !news_request_number (request, "limit", 1, G_MAXINT, &limit, error))
    return FALSE;
  NewsColumnChoice choice = { news_request_text (request, "fields"),
                              news_request_flag (request, "full") };
  if (choice.fields != NULL || news_request_text (request, "q") != NULL)
    choice.query = selection.query;
  g_autoptr (GArray) hits =
      news_query_page (request->store, selection.query, selection.within, order, limit, error);
  g_autoptr (NewsItemTable) table =
      hits != NULL ? news_item_table_new (request->store, hits, &choice, TRUE, error) : NULL;
  if (table == NULL)
    return FALSE;
  if (g_str_has_suffix (request->values[0], ".xlsx"))
    return news_reply_workbook (request, table, NULL, FALSE, error);

  GBytes *csv = news_item_table_csv (table, error);
  if (csv == NULL)
    return FALSE;
  NewsContent *content = news_content_for_bytes (csv, news_digest_media_type (NEWS_DIGEST_TABLE));
  news_content_set_download (content, news_digest_name (NEWS_DIGEST_TABLE));
  return news_reply (request, content);
}
