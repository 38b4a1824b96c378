/* Each core analyses a slice of items with no lock, and then writes it as one batch. An item that
 * comes out as it was gets only its words and fingerprint, so the history, and with it the mounts
 * and subscribers, hear nothing. Items stay in their events and copies under their items. */
#include "ingest/reindex.h"

#include "base/thread.h"
#include "catalogue/history.h"
#include "catalogue/records.h"
#include "ingest/filing/filer-private.h"
#include "upkeep/purge.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define ITEMS_IN_SLICE 1024

typedef struct
{
  gint64 version;
  NewsRecord *record;
  gboolean has_changed;
} Reading;

typedef struct
{
  gint64 item;
  gint64 last_change;
  GArray *readings; /* NULL if a record is damaged */
} Analysis;

typedef struct
{
  GMutex lock;
  NewsReindexed *totals;
} Run;

static void
clear_reading (gpointer reading)
{
  news_record_free (((Reading *) reading)->record);
}

static void
clear_analysis (gpointer analysis)
{
  g_clear_pointer (&((Analysis *) analysis)->readings, g_array_unref);
}

static Analysis
analyse_item (NewsFiler *filer, gint64 item)
{
  NewsStore *store = filer->store;
  Analysis analysis = { item, news_item_last_change (store, item) };
  g_autoptr (GArray) versions = news_item_versions (store, item, NULL);
  g_autoptr (GArray) readings = g_array_new (FALSE, FALSE, sizeof (Reading));
  g_array_set_clear_func (readings, clear_reading);
  for (guint i = 0; versions != NULL && i < versions->len; i++)
    {
      Reading reading = { g_array_index (versions, gint64, i) };
      if ((reading.record = news_version_load (store, reading.version, NULL)) == NULL)
        return analysis;
      news_analyse_again (filer, reading.record);
      reading.has_changed = !news_version_is_recorded_as (store, reading.version, reading.record);
      g_array_append_val (readings, reading);
    }
  analysis.readings = readings->len > 0 ? g_steal_pointer (&readings) : NULL;
  return analysis;
}

static gboolean
relearn_shown (NewsFiler *filer, gint64 item, const NewsRecord *record, NewsRecord **corrected,
               GError **error)
{
  news_spell_record (filer, record);
  return (record->killed || news_comparer_reprint (filer->comparer, record, item, error))
         && news_item_correct_record (filer, item, corrected, error);
}

static gboolean
write_item (NewsFiler *filer, const Analysis *analysis, guint64 *changed, GError **error)
{
  NewsStore *store = filer->store;
  gint64 item = analysis->item, was_shown = news_item_shown (store, item);
  const Reading *first = (const Reading *) analysis->readings->data,
                *end = first + analysis->readings->len;
  gboolean has_changed = FALSE;
  for (const Reading *each = first; each < end; each++)
    {
      has_changed |= each->has_changed;
      if (each->has_changed)
        news_version_rewrite (store, each->version, each->record);
    }
  NewsChoice choice;
  if (!news_item_choose (store, item, &choice, error))
    return FALSE;
  for (const Reading *each = first; each < end; each++)
    {
      g_autoptr (NewsRecord) corrected = NULL;
      if (each->version == choice.shown
          && !relearn_shown (filer, item, each->record, &corrected, error))
        return FALSE;
      if (!news_indexes_add (store, item, corrected ?: each->record, error))
        return FALSE;
    }

  g_autoptr (NewsRecord) shown = news_item_load_record (store, item, error);
  if (shown == NULL)
    return FALSE;
  has_changed |= !news_item_is_up_to_date (store, item, shown) || choice.shown != was_shown;
  *changed += has_changed;
  if (has_changed)
    news_item_refresh (store, item);
  return TRUE;
}

static gboolean
write_slice (NewsFiler *filer, GArray *analyses, NewsReindexed *totals, GError **error)
{
  for (guint i = 0; i < analyses->len; i++)
    {
      Analysis *analysis = &g_array_index (analyses, Analysis, i);
      if (analysis->last_change != news_item_last_change (filer->store, analysis->item))
        {
          if (news_item_shown (filer->store, analysis->item) == 0)
            continue;
          clear_analysis (analysis);
          *analysis = analyse_item (filer, analysis->item);
        }
      totals->items++;
      totals->damaged += analysis->readings == NULL;
      if (analysis->readings != NULL && !write_item (filer, analysis, &totals->changed, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
reindex_slice (NewsStore *store, gint64 first, gint64 end, gpointer data, GError **error)
{
  g_autoptr (NewsFiler) filer = news_filer_new (store);
  if (!news_filer_prepare (filer, error))
    return FALSE;
  g_autoptr (GArray) analyses = g_array_new (FALSE, FALSE, sizeof (Analysis));
  g_array_set_clear_func (analyses, clear_analysis);

  /* A read that fails here is tried again under the lock, where its fault stops the run. */
  news_store_begin_reading (store);
  g_autoptr (GArray) items = news_items_between (store, first, end);
  for (guint i = 0; i < items->len; i++)
    {
      Analysis analysis = analyse_item (filer, g_array_index (items, gint64, i));
      if (analysis.readings == NULL)
        analysis.last_change = -1;
      g_array_append_val (analyses, analysis);
    }
  news_store_end_reading (store);

  NewsReindexed totals = { 0 };
  if (!news_filer_begin (filer, error)
      || !news_filer_finish (filer, write_slice (filer, analyses, &totals, error), error))
    return FALSE;
  Run *run = data;
  NEWS_LOCKED (run);
  run->totals->items += totals.items;
  run->totals->changed += totals.changed;
  run->totals->damaged += totals.damaged;
  return TRUE;
}

/* Names that no item has any longer go first, or an old spelling would still lead to them. */
static gboolean
finish (NewsStore *store, GError **error)
{
  g_autoptr (NewsFiler) filer = news_filer_new (store);
  if (!news_indexes_finish_rebuild (store, error) || !news_purge_unused (store, error)
      || !news_filer_begin (filer, error))
    return FALSE;
  news_spell_again (filer);
  return news_filer_finish (filer, news_comparer_renew_candidates (filer->comparer, error), error);
}

static gboolean
reindex (NewsStore *store, NewsProgressFunc progress, NewsReindexed *totals, GError **error)
{
  g_autoptr (NewsFiler) filer = news_filer_new (store);
  if (!news_filer_begin (filer, error))
    return FALSE;
  news_comparer_forget_terms (filer->comparer);
  if (!news_filer_finish (filer, TRUE, error) || !news_indexes_begin_rebuild (store, error))
    return FALSE;
  /* Items that are filed from now on go into the new index by themselves. */
  Run run = { .totals = totals };
  NewsSweep sweep = {
    news_item_next (store) - 1, ITEMS_IN_SLICE, reindex_slice, &run, progress, "items"
  };
  gboolean swept = news_db_ok (store, error) && news_sweep (store, &sweep, error);
  g_mutex_clear (&run.lock);
  return swept && finish (store, error);
}

gboolean
news_reindex (NewsStore *store, NewsProgressFunc progress, NewsReindexed *totals, GError **error)
{
  *totals = (NewsReindexed){ 0 };
  g_autofree char *path = g_build_filename (news_store_dir (store), "reindex.lock", NULL);
  int fd = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (fd < 0)
    return news_fail_errno (error, "Cannot write to the store %s", news_store_dir (store));
  /* A second run would retire the first one's new index, and the first then drop it. */
  gboolean done = flock (fd, LOCK_EX | LOCK_NB) == 0
                      ? reindex (store, progress, totals, error)
                      : news_fail (error, NEWS_ERROR_UNAVAILABLE, "%s is being reindexed already",
                                   news_store_dir (store));
  close (fd);
  return done;
}
