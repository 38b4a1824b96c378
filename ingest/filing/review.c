#include "ingest/review.h"

#include "catalogue/enclosures.h"
#include "catalogue/history.h"
#include "ingest/filing/filer-private.h"
#include "ingest/filing/retraction.h"
#include "ingest/load/load-table.h"
#include "upkeep/purge.h"

#define ITEMS_IN_BATCH 2000

char *
news_review_record (NewsFiler *filer, const NewsRecord *record, gint64 item)
{
  g_autofree char *reason =
      filer->filter != NULL ? news_filter_check (filer->filter, record) : NULL;
  if (reason == NULL || item == 0)
    return g_steal_pointer (&reason);
  g_autoptr (GHashTable) corrections = news_item_corrections (filer->store, item);
  const char *released = g_hash_table_lookup (corrections, NEWS_CORRECTION_RELEASED);
  if (released == NULL)
    return g_steal_pointer (&reason);

  /* A reviewer has seen these rules match; how often makes no difference. */
  g_autofree char *seen = g_strconcat ("\n", released, NULL);
  g_auto (GStrv) rules = g_strsplit (reason, "\n", -1);
  for (char **rule = rules; *rule != NULL; rule++)
    {
      g_autofree char *head =
          g_strdup_printf ("\n%.*s(", (int) (strrchr (*rule, '(') - *rule), *rule);
      if (strstr (seen, head) == NULL)
        return g_steal_pointer (&reason);
    }
  return NULL;
}

void
news_quarantine (NewsStore *store, gint64 item, const char *reason)
{
  if (reason != NULL)
    news_hold_put (store, &(NewsHold){ item, NEWS_STATE_QUARANTINED, .reason = (char *) reason });
}

gboolean
news_screen_record (NewsFiler *filer, const NewsRecord *record, gint64 item)
{
  g_autofree char *reason = news_review_record (filer, record, item);
  news_quarantine (filer->store, item, reason);
  return reason != NULL;
}

typedef gboolean (*Action) (NewsStore *store, const NewsHold *hold, GError **error);

/* Runs @action on each item's hold of @state; for NEWS_STATE_VISIBLE, on each visible item. */
static gboolean
for_each (NewsStore *store, NewsState state, const GArray *items, Action action, GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  gboolean ok = TRUE;
  gint64 last_change = news_history_last (store);
  g_autoptr (NewsSet) done = roaring_bitmap_create ();
  for (guint i = 0; ok && i < items->len; i++)
    {
      gint64 item = g_array_index (items, gint64, i);
      if (!roaring_bitmap_add_checked (done, item))
        continue;
      g_auto (NewsEntry) entry = { 0 };
      g_autoptr (NewsHold) hold = NULL;
      if (state == NEWS_STATE_VISIBLE)
        ok = news_entry_load (store, item, &entry, error)
             && action (store, &(NewsHold){ item }, error);
      else
        ok = (hold = news_hold_load (store, item, state, error)) != NULL
             && action (store, hold, error);
    }
  return news_store_finish (store, ok && news_retract_since (store, last_change, error), error);
}

static gboolean
trash_one (NewsStore *store, const NewsHold *hold, GError **error G_GNUC_UNUSED)
{
  news_hold_put (store, &(NewsHold){ hold->item, NEWS_STATE_TRASHED });
  return TRUE;
}

gboolean
news_trash (NewsStore *store, const GArray *items, GError **error)
{
  return for_each (store, NEWS_STATE_VISIBLE, items, trash_one, error);
}

static gboolean
bring_back_one (NewsStore *store, const NewsHold *hold, GError **error G_GNUC_UNUSED)
{
  if (hold->state == NEWS_STATE_QUARANTINED)
    {
      g_autoptr (GHashTable) corrections = news_item_corrections (store, hold->item);
      g_autofree char *seen = g_strjoin (
          "\n", hold->reason, g_hash_table_lookup (corrections, NEWS_CORRECTION_RELEASED), NULL);
      news_item_set_correction (store, hold->item, NEWS_CORRECTION_RELEASED, seen);
    }
  news_hold_lift (store, hold->item, hold->state);
  return TRUE;
}

gboolean
news_bring_back (NewsStore *store, NewsState from, const GArray *items, GError **error)
{
  return for_each (store, from, items, bring_back_one, error);
}

static gboolean
purge_one (NewsStore *store, const NewsHold *hold, GError **error)
{
  news_enclosures_purge (store, hold->item);
  news_loads_purge_refused (store, hold->item);
  return news_item_purge (store, hold->item, error);
}

gboolean
news_purge (NewsStore *store, NewsState from, const GArray *items, GError **error)
{
  return for_each (store, from, items, purge_one, error) && news_purge_finish (store, error);
}

static gboolean
review_item (NewsFiler *filer, gint64 number, guint *held, GError **error)
{
  g_autoptr (GError) fault = NULL;
  g_autoptr (NewsHold) already =
      news_hold_load (filer->store, number, NEWS_STATE_QUARANTINED, NULL);
  g_autoptr (NewsItem) item =
      already == NULL ? news_item_load_any (filer->store, number, &fault) : NULL;
  if (item == NULL)
    return fault == NULL || fault->code == NEWS_ERROR_NOT_FOUND
           || news_fail (error, fault->code, "%s", fault->message);

  gboolean is_held = news_screen_record (filer, item->record, number);
  for (guint i = 0; !is_held && i < item->copies->len; i++)
    is_held = news_screen_record (filer, ((NewsVersion *) item->copies->pdata[i])->record, number);
  *held += is_held;
  return TRUE;
}

gboolean
news_quarantine_apply (NewsStore *store, guint *held, GError **error)
{
  *held = 0;
  g_autoptr (NewsFiler) filer = news_filer_new (store);
  if (!news_filer_prepare (filer, error))
    return FALSE;
  if (filer->filter == NULL)
    return news_fail (error, NEWS_ERROR_FAILED,
                      "There are no rules; name a file with `newsfs config set filter.rules FILE`");
  for (gint64 first = 1, end = news_item_next (store); first < end; first += ITEMS_IN_BATCH)
    {
      gboolean ok = news_filer_begin (filer, error);
      for (gint64 item = first; ok && item < MIN (first + ITEMS_IN_BATCH, end); item++)
        ok = review_item (filer, item, held, error);
      if (!news_filer_finish (filer, ok, error))
        return FALSE;
    }
  return TRUE;
}
