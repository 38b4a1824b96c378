/* quarantine: why each item is held, and nothing that it says, not even its headline. */

#include "catalogue/holds.h"
#include "fs-layout/views.h"

static void
add_reason (NewsStore *store, GArray *entries, const NewsHold *hold)
{
  NewsId id = news_item_id (store, hold->item);
  g_autoptr (GDateTime) at = g_date_time_new_from_unix_utc (hold->at);
  g_autofree char *since = g_date_time_format_iso8601 (at);
  g_autofree char *name = g_strconcat (id.text, ".why.txt", NULL);
  char *text =
      g_strdup_printf ("Item: %s\nHeld since: %s\nReason: %s\n\n"
                       "Review it with `newsfs quarantine show %s`.\n",
                       id.text, since, hold->reason != NULL ? hold->reason : "none given", id.text);
  news_entries_add_keyed (entries, hold->item, name, news_node_for_text (text, hold->at));
}

static gboolean
fill (NewsStore *store, NewsDir *dir G_GNUC_UNUSED, GArray *entries, GError **error)
{
  g_autoptr (GPtrArray) holds = news_holds_list (store, NEWS_STATE_QUARANTINED, error);
  for (guint i = 0; holds != NULL && i < holds->len; i++)
    add_reason (store, entries, holds->pdata[i]);
  return holds != NULL;
}

static const NewsDirKind kind = { .fill = fill, .is_plain = TRUE };

const NewsView news_view_quarantine = { "quarantine", &kind, NEWS_UNTIL_CHANGED,
                                        .is_private = TRUE };
