/* An editor's corrections. */
#include "http/api/items.h"
#include "http/routes.h"
#include "ingest/corrections.h"
#include "ingest/review.h"

gboolean
news_patch_item (NewsWebRequest *request, GError **error)
{
  gint64 item = news_item_find (request->store, request->values[0], error);
  if (item == 0)
    return FALSE;
  g_autoptr (GPtrArray) assignments = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  GHashTableIter each;
  g_hash_table_iter_init (&each, request->fields);
  for (gpointer key, value; g_hash_table_iter_next (&each, &key, &value);)
    g_ptr_array_add (assignments, g_strconcat (key, "=", value, NULL));
  if (assignments->len == 0)
    return news_fail (error, NEWS_ERROR_USAGE, "Give the fields to correct, as {\"stars\": 5}");
  if (!news_correct (request->store, item, (const char *const *) assignments->pdata, error))
    return FALSE;
  /* A corrected text may fall to the filter; the correction stands, and there is nothing to show.
   */
  return news_item_find (request->store, request->values[0], NULL) == 0
         || news_reply_item (request, item, error);
}

gboolean
news_delete_item (NewsWebRequest *request, GError **error)
{
  gint64 item = news_item_find (request->store, request->values[0], error);
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (gint64));
  return item != 0 && news_trash (request->store, g_array_append_val (items, item), error);
}

gboolean
news_post_unmerge (NewsWebRequest *request, GError **error)
{
  gint64 item = news_item_find (request->store, request->values[0], error);
  g_autoptr (GArray) made = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_auto (GStrv) copies = g_strsplit (news_request_text (request, "copies") ?: "", ";", -1);
  for (char **copy = copies; *copy != NULL; copy++)
    g_strstrip (*copy);
  return item != 0 && news_unmerge (request->store, item, (const char *const *) copies, made, error)
         && news_reply_list (request, "ids", news_ids_json (request->store, made));
}

gboolean
news_patch_event (NewsWebRequest *request, GError **error)
{
  gint64 event = news_event_find (request->store, request->values[0], error);
  return event != 0
         && news_correct_event_name (request->store, event,
                                     news_request_text (request, "name") ?: "", error)
         && news_reply_event (request, event, error);
}

gboolean
news_post_merge (NewsWebRequest *request, GError **error)
{
  gint64 into = news_event_find (request->store, request->values[0], error);
  g_autoptr (GArray) others =
      into != 0 ? news_request_numbers (request, "events", news_event_find, error) : NULL;
  return others != NULL && news_correct_event_merge (request->store, into, others, error)
         && news_reply_event (request, into, error);
}

gboolean
news_post_split (NewsWebRequest *request, GError **error)
{
  g_autoptr (GArray) items = news_request_numbers (request, "items", news_item_find, error);
  gint64 event = items != NULL ? news_correct_event_split (request->store, items, error) : 0;
  request->status = MHD_HTTP_CREATED;
  return event != 0 && news_reply_event (request, event, error);
}
