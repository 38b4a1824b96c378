/* An editor's corrections. */
#include "http/api/items.h"
#include "http/routes.h"
#include "ingest/corrections.h"
#include "ingest/review.h"

gboolean
news_patch_item (NewsWebRequest *request, GError **error)
{
  g_auto (GStrv) assignments = news_request_assignments (request, NULL, error);
  if (assignments == NULL
      || !news_correct (request->store, request->subject, (const char *const *) assignments, error))
    return FALSE;
  /* A corrected text may fall to the filter. The correction stands, with nothing to show. */
  return news_item_find (request->store, request->values[0], NULL) == 0
         || news_get_item (request, error);
}

gboolean
news_delete_item (NewsWebRequest *request, GError **error)
{
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (gint64));
  return news_trash (request->store, g_array_append_val (items, request->subject), error);
}

gboolean
news_post_unmerge (NewsWebRequest *request, GError **error)
{
  g_autoptr (GArray) made = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_auto (GStrv) copies = g_strsplit (news_request_text (request, "copies") ?: "", ";", -1);
  for (char **copy = copies; *copy != NULL; copy++)
    g_strstrip (*copy);
  return news_unmerge (request->store, request->subject, (const char *const *) copies, made, error)
         && news_reply_list (request, "ids", news_ids_json (request->store, made));
}

gboolean
news_patch_event (NewsWebRequest *request, GError **error)
{
  const char *name = news_request_text (request, "name") ?: "";
  return news_correct_event_name (request->store, request->subject, name, error)
         && news_get_event (request, error);
}

gboolean
news_post_merge (NewsWebRequest *request, GError **error)
{
  g_autoptr (GArray) others = news_request_numbers (request, "events", news_event_find, error);
  return others != NULL
         && news_correct_event_merge (request->store, request->subject, others, error)
         && news_get_event (request, error);
}

gboolean
news_post_split (NewsWebRequest *request, GError **error)
{
  g_autoptr (GArray) items = news_request_numbers (request, "items", news_item_find, error);
  request->subject = items != NULL ? news_correct_event_split (request->store, items, error) : 0;
  request->status = MHD_HTTP_CREATED;
  return request->subject != 0 && news_get_event (request, error);
}
