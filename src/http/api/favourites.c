/* A user's bookmarks, saved keywords and habits. */
#include "users/favourites.h"
#include "http/api/items.h"
#include "http/routes.h"
#include "users/habits.h"

gboolean
news_get_favourites (NewsWebRequest *request, GError **error)
{
  const char *user = news_request_user (request);
  g_autoptr (GArray) items = news_favourite_items (request->store, user, error);
  g_autoptr (GPtrArray) keywords =
      items != NULL ? news_keywords_list (request->store, user, error) : NULL;
  if (keywords == NULL)
    return FALSE;
  json_t *queries = json_array ();
  for (guint i = 0; i < keywords->len; i++)
    json_array_append_new (queries, news_json_text (((NewsKeyword *) keywords->pdata[i])->query));
  return news_reply_json (
      request,
      json_pack ("{so so}", "ids", news_ids_json (request->store, items), "keywords", queries));
}

static gboolean
is_removal (const NewsWebRequest *request)
{
  return g_str_equal (request->route->method, "DELETE");
}

gboolean
news_change_favourite (NewsWebRequest *request, GError **error)
{
  return (is_removal (request) ? news_favourite_remove : news_favourite_add) (
      request->store, news_request_user (request), request->subject, error);
}

gboolean
news_change_keyword (NewsWebRequest *request, GError **error)
{
  const char *query = news_request_need (request, "q", error);
  return query != NULL
         && (is_removal (request) ? news_keyword_remove : news_keyword_add) (
             request->store, news_request_user (request), query, error);
}

gboolean
news_get_habits (NewsWebRequest *request, GError **error)
{
  return news_reply_json (request,
                          news_habits_json (request->store, news_request_user (request), error));
}

gboolean
news_put_habits (NewsWebRequest *request, GError **error)
{
  return news_request_need (request, "on", error) != NULL
         && news_habits_switch (request->store, news_request_user (request),
                                news_request_flag (request, "on"), error);
}

gboolean
news_delete_habits (NewsWebRequest *request, GError **error)
{
  return news_habits_clear (request->store, news_request_user (request), error);
}

gboolean
news_post_readings (NewsWebRequest *request, GError **error)
{
  g_autoptr (GArray) items = news_request_numbers (request, "ids", news_item_find, error);
  return items != NULL
         && news_note_reading (request->store, news_request_user (request),
                               (const gint64 *) items->data, items->len, error);
}

gboolean
news_post_search (NewsWebRequest *request, GError **error)
{
  g_autoptr (GArray) hits = news_request_numbers (request, "ids", news_item_find, error);
  return hits != NULL
         && news_note_search (request->store, news_request_user (request), hits, error);
}
