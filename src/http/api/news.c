/* /api/news: whole stories in one answer, for simple phone clients. */
#include "catalogue/events.h"
#include "http/api/selection.h"
#include "http/gbk.h"
#include "http/routes.h"

#define USUAL_LIMIT "20"
#define MAX_PICTURES 4

/* A picture's own, or else those of its event. */
static GArray *
find_pictures (NewsStore *store, const NewsItem *item, const NewsSet *all_pictures, GError **error)
{
  if (item->entry.type == NEWS_TYPE_IMAGE || item->entry.type == NEWS_TYPE_VIDEO)
    return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (gint64)), &item->entry.item, 1);
  g_autoptr (NewsSet) pictures = news_event_items (store, item->entry.event, error);
  if (pictures == NULL)
    return NULL;
  roaring_bitmap_and_inplace (pictures, all_pictures);
  return news_items_page (store, pictures, NEWS_ORDER_OLDEST, MAX_PICTURES, error);
}

static json_t *
url_json (const NewsWebRequest *request, const NewsItem *item, const char *part)
{
  g_autofree char *url = news_part_url (request, item, part);
  return json_string (url);
}

static gboolean
add_pictures (NewsWebRequest *request, json_t *object, const GArray *pictures, GError **error)
{
  for (guint i = 0; i < pictures->len; i++)
    {
      g_autoptr (NewsItem) picture =
          news_item_load (request->store, g_array_index (pictures, gint64, i), error);
      if (picture == NULL)
        return FALSE;
      const char *large = picture->entry.type == NEWS_TYPE_IMAGE ? "full.jpg" : "thumbnail.jpg";
      json_array_append_new (json_object_get (object, "pictures"),
                             url_json (request, picture, large));
      json_array_append_new (json_object_get (object, "thumbnails"),
                             url_json (request, picture, "thumbnail.jpg"));
    }
  return TRUE;
}

static json_t *
news_json (NewsWebRequest *request, gint64 number, const NewsSet *all_pictures, GError **error)
{
  g_autoptr (NewsItem) item = news_item_load (request->store, number, error);
  g_autoptr (GArray) pictures =
      item != NULL ? find_pictures (request->store, item, all_pictures, error) : NULL;
  if (pictures == NULL)
    return NULL;
  const NewsRecord *record = item->record;
  g_autofree char *time =
      news_date_format_time (&record->found.date) ?: news_day_format (record->found.date.day);
  g_autoptr (json_t) object =
      json_pack ("{ss so so so so so si s[] s[]}", "id", item->id.text, "title",
                 news_json_text (record->found.title), "time", news_json_text (time), "content",
                 news_json_text (record->body ?: ""), "source", news_json_text (record->source),
                 "category", news_json_text (record->found.category), "stars", item->entry.stars,
                 "pictures", "thumbnails");
  return add_pictures (request, object, pictures, error) ? g_steal_pointer (&object) : NULL;
}

static gboolean
select_news (NewsWebRequest *request, GError **error)
{
  const char *keyword = news_request_text (request, "keyword") ?: news_request_text (request, "q");
  g_autofree char *category = g_strdup (news_request_text (request, "category"));
  g_autofree char *query = category != NULL
                               ? g_strdup_printf ("category:\"%s\" %s",
                                                  g_strdelimit (category, "\"", ' '), keyword ?: "")
                               : g_strdup (keyword);
  return news_selection_read (request, query, query == NULL ? "headlines" : NULL, error);
}

static gboolean
reply_in_charset (NewsWebRequest *request, json_t *answer)
{
  news_reply_header (request, "Vary", "Accept, Accept-Charset");
  if (!request->is_gbk)
    return news_reply_json (request, json_incref (answer));
  g_autofree char *line = news_json_line (answer);
  return news_reply_bytes (request, news_json_to_gbk (line), "application/json; charset=GBK", NULL);
}

gboolean
news_get_news (NewsWebRequest *request, GError **error)
{
  if (news_request_text (request, "limit") == NULL)
    g_hash_table_replace (request->fields, g_strdup ("limit"), g_strdup (USUAL_LIMIT));
  if (!select_news (request, error))
    return FALSE;
  g_autoptr (GArray) page = news_selection_page (
      request, request->selection.view != NULL ? NEWS_ORDER_RANK : NEWS_ORDER_NEWEST, error);
  g_autoptr (NewsSet) pictures =
      page != NULL ? news_items_matching (request->store, "type:image", NULL, error) : NULL;
  if (pictures == NULL)
    return FALSE;

  g_autoptr (json_t) answer = json_pack ("{s[] sO}", "items", "next", request->selection.next);
  for (guint i = 0; i < page->len; i++)
    if (json_array_append_new (
            json_object_get (answer, "items"),
            news_json (request, g_array_index (page, gint64, i), pictures, error))
        != 0)
      return FALSE;
  return reply_in_charset (request, answer);
}
