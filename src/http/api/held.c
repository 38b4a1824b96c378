/* The quarantine and the trash, for an admin's review. These alone show a hidden item. */
#include "catalogue/holds.h"
#include "http/api/items.h"
#include "http/routes.h"
#include "ingest/review.h"
#include "render/item-json.h"

#define USUAL_LIMIT 1000

static gboolean
read_state (NewsWebRequest *request, NewsState *state, GError **error)
{
  guint is_trash;
  if (!news_choose ("The hold", request->values[0], (const char *[]){ "quarantine", "trash", NULL },
                    &is_trash, error))
    return FALSE;
  *state = is_trash ? NEWS_STATE_TRASHED : NEWS_STATE_QUARANTINED;
  return TRUE;
}

gboolean
news_get_held (NewsWebRequest *request, GError **error)
{
  NewsState state;
  guint limit = USUAL_LIMIT;
  g_autoptr (GPtrArray) holds =
      read_state (request, &state, error)
              && news_request_number (request, "limit", 1, G_MAXINT, &limit, error)
          ? news_holds_list (request->store, state, error)
          : NULL;
  if (holds == NULL)
    return FALSE;
  g_autoptr (json_t) list = json_array ();
  for (guint i = holds->len; i-- > 0 && json_array_size (list) < limit;)
    if (json_array_append_new (list, news_hold_json (request->store, holds->pdata[i], error)) != 0)
      return FALSE;
  return news_reply_json (request,
                          json_pack ("{sO sI}", "held", list, "total", (json_int_t) holds->len));
}

static NewsHold *
find_hold (NewsWebRequest *request, GError **error)
{
  NewsState state;
  return read_state (request, &state, error) ? news_hold_load (
             request->store, news_item_from_id (request->store, request->values[1]), state, error)
                                             : NULL;
}

gboolean
news_get_held_item (NewsWebRequest *request, GError **error)
{
  g_autoptr (NewsHold) hold = find_hold (request, error);
  g_autoptr (NewsItem) item =
      hold != NULL ? news_item_load_any (request->store, hold->item, error) : NULL;
  return item != NULL && news_reply_json (request, news_record_json (request->store, item));
}

/* A photo itself, or the still of a clip. */
gboolean
news_get_held_picture (NewsWebRequest *request, GError **error)
{
  g_autoptr (NewsHold) hold = find_hold (request, error);
  g_auto (NewsEntry) entry = { 0 };
  if (hold == NULL || !news_entry_load_any (request->store, hold->item, &entry, error))
    return FALSE;
  const char *part = entry.type == NEWS_TYPE_IMAGE ? "full.jpg" : "thumbnail.jpg";
  NewsBlob *blob = news_part_open (request->store, entry.version, part, error);
  g_autofree char *identity = g_strdup_printf ("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s",
                                               entry.version, entry.mtime, part);
  return news_reply (request, news_content_for_blob (blob, "image/jpeg", identity, error));
}

static gboolean
review (NewsWebRequest *request, __typeof__ (news_purge) verdict, GError **error)
{
  g_autoptr (NewsHold) hold = find_hold (request, error);
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (gint64));
  return hold != NULL
         && verdict (request->store, hold->state, g_array_append_val (items, hold->item), error);
}

gboolean
news_post_release (NewsWebRequest *request, GError **error)
{
  return review (request, news_bring_back, error);
}

gboolean
news_delete_held (NewsWebRequest *request, GError **error)
{
  return review (request, news_purge, error);
}
