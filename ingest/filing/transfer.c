#include "ingest/transfer.h"

#include "ingest/filing/filer-private.h"

/* Whatever else hides the one hides the other. */
static gboolean
copy_holds (NewsStore *store, gint64 from, gint64 to, GError **error)
{
  for (NewsState state = NEWS_STATE_QUARANTINED; state <= NEWS_STATE_WITHDRAWN; state++)
    {
      g_autoptr (NewsHold) hold = news_hold_load (store, from, state, NULL);
      if (hold != NULL
          && !news_hold_put (store, &(NewsHold){ to, state, 0, hold->until, hold->reason }, error))
        return FALSE;
    }
  return TRUE;
}

/* Shows the version that would be shown had these alone arrived. */
static gboolean
choose_shown (NewsStore *store, gint64 item, GError **error)
{
  g_autoptr (GArray) versions = news_item_versions (store, item, error);
  g_autoptr (NewsRecord) shown = NULL;
  for (guint i = 0; versions != NULL && i < versions->len; i++)
    {
      gint64 version = g_array_index (versions, gint64, i);
      g_autoptr (NewsRecord) record = news_version_load (store, version, error);
      if (record == NULL)
        return FALSE;
      gboolean same_id = shown != NULL && record->id != NULL && news_record_maker (record) != NULL
                         && g_strcmp0 (record->id, shown->id) == 0
                         && news_same_maker (record, shown);
      if (shown != NULL
          && !news_succeeds (record, shown, same_id ? NEWS_KIN_SAME_ID : NEWS_KIN_ALIKE))
        continue;
      news_item_show_version (store, item, version);
      news_record_free (shown);
      shown = g_steal_pointer (&record);
    }
  return versions != NULL;
}

gboolean
news_filer_part (NewsFiler *filer, gint64 item, const GArray *versions, const char *reason,
                 GError **error)
{
  NewsStore *store = filer->store;
  gint64 last = g_array_index (versions, gint64, versions->len - 1), made = news_item_next (store);
  g_auto (NewsEntry) entry = { 0 };
  g_autoptr (NewsRecord) record = news_version_load (store, last, error);
  if (record == NULL || !news_entry_load_any (store, item, &entry, error)
      || !news_item_unindex (store, item, error) || !copy_holds (store, item, made, error)
      || !news_hold_put (store, &(NewsHold){ made, NEWS_STATE_TRASHED, .reason = (char *) reason },
                         error))
    return FALSE;
  news_item_create_from_copy (store, last, record, entry.event);
  for (guint i = 0; i < versions->len; i++)
    news_version_move (store, g_array_index (versions, gint64, i), made);
  return (news_version_item (store, entry.version) == item || choose_shown (store, item, error))
         && news_item_rebuild (filer, made, error) && news_item_rebuild (filer, item, error);
}
