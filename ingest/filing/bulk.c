/* Corrections and trashing by query, each noted in the log of catalogue/bulk-changes.h. */
#include "catalogue/bulk-changes.h"
#include "catalogue/events.h"
#include "ingest/filing/filer-private.h"
#include "ingest/mending.h"
#include "query/query.h"

#define ITEMS_IN_BATCH 500

typedef struct
{
  NewsBulk *bulk;
  NewsBulkChange change;
  const char *const *assignments;
  NewsFiler *filer;
  GHashTable *remade; /* of an undo: events that the change emptied, to those in their place */
} Run;

/* @entry is the item as it is when its batch begins. */
typedef gboolean (*Action) (Run *run, const NewsEntry *entry, GError **error);

void
news_bulk_clear (NewsBulk *bulk)
{
  g_clear_pointer (&bulk->items, roaring_bitmap_free);
}

static gboolean
act_on (Run *run, gint64 item, Action action, GError **error)
{
  NewsStore *store = run->filer->store;
  g_auto (NewsEntry) entry = { 0 };
  return news_item_shown (store, item) == 0
         || (news_entry_load_any (store, item, &entry, error) && action (run, &entry, error));
}

/* A dry run tries the first item and rolls back, so that it refuses what a real one would. */
static gboolean
for_each (NewsStore *store, Run *run, Action action, GError **error)
{
  g_autoptr (NewsFiler) filer = run->filer = news_filer_new (store);
  NewsBulk *bulk = run->bulk;
  roaring_uint32_iterator_t each = news_set_first (bulk->items);
  while (each.has_value)
    {
      if (!news_filer_begin (filer, error))
        return FALSE;
      NewsBulk before = *bulk;
      gboolean ok = TRUE;
      for (guint left = bulk->is_dry_run ? 1 : ITEMS_IN_BATCH; ok && left > 0 && each.has_value;
           left--, roaring_advance_uint32_iterator (&each))
        ok = act_on (run, each.current_value, action, error);
      if (!news_filer_finish (filer, ok && !bulk->is_dry_run, error))
        {
          *bulk = before;
          return ok && bulk->is_dry_run;
        }
      bulk->change = run->change.number ?: bulk->change;
    }
  return news_db_ok (store, error);
}

static gboolean
find_items (NewsStore *store, NewsBulk *bulk, GError **error)
{
  /* A script's variable that was never set must not stand for the whole archive. */
  if (bulk->query[strspn (bulk->query, " \t\r\n")] == '\0')
    return news_fail (error, NEWS_ERROR_USAGE, "The query is empty, and would match every item");
  g_autoptr (NewsQuery) query = news_query_parse (bulk->query, error);
  return query != NULL
         && (bulk->items = news_query_items (store, query, bulk->within, error)) != NULL;
}

/* All that an edit can change: the item's corrections, and its event. */
static GHashTable *
take_snapshot (NewsStore *store, const NewsEntry *entry)
{
  GHashTable *values = news_item_corrections (store, entry->item);
  g_hash_table_insert (values, g_strdup (NEWS_STEP_EVENT),
                       g_strdup_printf ("%" G_GINT64_FORMAT, entry->event));
  return values;
}

static gboolean
note_differences (Run *run, gint64 item, GHashTable *before, GHashTable *after)
{
  gboolean differs = FALSE;
  GHashTableIter each;
  gpointer field, value;
  for (g_hash_table_iter_init (&each, after); g_hash_table_iter_next (&each, &field, &value);)
    if (g_strcmp0 (g_hash_table_lookup (before, field), value) != 0)
      {
        news_bulk_note (run->filer->store, &run->change, item, field,
                        g_hash_table_lookup (before, field), value);
        differs = TRUE;
      }
  for (g_hash_table_iter_init (&each, before); g_hash_table_iter_next (&each, &field, &value);)
    if (!g_hash_table_contains (after, field))
      {
        news_bulk_note (run->filer->store, &run->change, item, field, value, NULL);
        differs = TRUE;
      }
  return differs;
}

static gboolean
edit_one (Run *run, const NewsEntry *entry, GError **error)
{
  NewsStore *store = run->filer->store;
  if (entry->state != NEWS_STATE_VISIBLE)
    return TRUE;
  g_autoptr (GHashTable) before = take_snapshot (store, entry);
  g_auto (NewsEntry) edited = { 0 };
  if (!news_item_correct (run->filer, entry->item, run->assignments, error)
      || !news_entry_load_any (store, entry->item, &edited, error))
    return FALSE;
  g_autoptr (GHashTable) after = take_snapshot (store, &edited);
  run->bulk->changed += note_differences (run, entry->item, before, after);
  run->bulk->quarantined += edited.state == NEWS_STATE_QUARANTINED;
  return TRUE;
}

static gboolean
only_takes_back (const char *const *assignments)
{
  for (; *assignments != NULL; assignments++)
    if (g_strcmp0 (strchr (*assignments, '='), "=") != 0)
      return FALSE;
  return TRUE;
}

gboolean
news_bulk_edit (NewsStore *store, NewsBulk *bulk, const char *const *assignments, GError **error)
{
  if (!find_items (store, bulk, error))
    return FALSE;
  if (only_takes_back (assignments))
    {
      g_autoptr (NewsSet) edited = news_bulk_items_by_query (store, "edit", bulk->query);
      g_autoptr (NewsSet) visible = news_all_items (store, error);
      if (visible == NULL)
        return FALSE;
      if (bulk->within != NULL)
        roaring_bitmap_and_inplace (edited, bulk->within);
      roaring_bitmap_and_inplace (edited, visible);
      roaring_bitmap_or_inplace (bulk->items, edited);
    }
  g_autofree char *joined = g_strjoinv (" ", (char **) assignments);
  return for_each (store, &(Run){ bulk, { 0, "edit", bulk->query, joined }, assignments }, edit_one,
                   error);
}

static gboolean
trash_one (Run *run, const NewsEntry *entry, GError **error G_GNUC_UNUSED)
{
  if (entry->state != NEWS_STATE_VISIBLE)
    return TRUE;
  run->bulk->changed++;
  news_hold_put (run->filer->store, &(NewsHold){ entry->item, NEWS_STATE_TRASHED });
  news_bulk_note (run->filer->store, &run->change, entry->item, NEWS_STEP_TRASH, NULL, NULL);
  return TRUE;
}

gboolean
news_bulk_trash (NewsStore *store, NewsBulk *bulk, GError **error)
{
  return find_items (store, bulk, error)
         && for_each (store, &(Run){ bulk, { 0, "rm", bulk->query } }, trash_one, error);
}

/* The step ends with the hold. */
static gboolean
restore_one (Run *run, const NewsEntry *entry, GError **error G_GNUC_UNUSED)
{
  run->bulk->changed += news_hold_lift (run->filer->store, entry->item, NEWS_STATE_TRASHED);
  return TRUE;
}

gboolean
news_bulk_restore (NewsStore *store, NewsBulk *bulk, GError **error)
{
  bulk->items = news_bulk_items_by_query (store, "rm", bulk->query);
  if (roaring_bitmap_is_empty (bulk->items))
    return news_db_ok (store, error)
           && news_fail (error, NEWS_ERROR_NOT_FOUND,
                         "Nothing is in the trash by this very query; see `newsfs undo --list`");
  return for_each (store, &(Run){ bulk }, restore_one, error);
}

static gint64
event_in (NewsStore *store, const char *value)
{
  return news_event_resolve (store, g_ascii_strtoll (value ?: "", NULL, 10));
}

static gboolean
still_stands (NewsStore *store, const NewsBulkStep *step, const NewsEntry *entry,
              GHashTable *corrections)
{
  if (g_str_equal (step->field, NEWS_STEP_EVENT))
    return entry->state == NEWS_STATE_VISIBLE && event_in (store, step->became) == entry->event;
  return g_strcmp0 (g_hash_table_lookup (corrections, step->field), step->became) == 0;
}

/* An event that lost its last item was merged into the one that took it, for good. */
static gboolean
move_back (Run *run, const NewsEntry *entry, const char *was, GError **error)
{
  NewsStore *store = run->filer->store;
  gint64 event = GPOINTER_TO_SIZE (g_hash_table_lookup (run->remade, was));
  event = event ?: event_in (store, was);
  if (event == entry->event)
    {
      event = news_event_create (store);
      g_hash_table_insert (run->remade, g_strdup (was), GSIZE_TO_POINTER (event));
    }
  return news_regroup_to_event (store, entry->item, event, error);
}

/* A field that was changed again since keeps its later value. If a bulk change did that, the step
 * waits until that one has been taken back. */
static gboolean
undo_one (Run *run, const NewsEntry *entry, GError **error)
{
  NewsStore *store = run->filer->store;
  gint64 change = run->bulk->change, item = entry->item;
  g_autoptr (GArray) steps = news_bulk_steps (store, change, item);
  if (steps->len > 0 && g_str_equal (g_array_index (steps, NewsBulkStep, 0).field, NEWS_STEP_TRASH))
    return restore_one (run, entry, error);

  g_autoptr (GHashTable) corrections = news_item_corrections (store, item);
  if (!news_item_unindex (store, item, error))
    return FALSE;
  guint undone = 0;
  for (guint i = 0; i < steps->len; i++)
    {
      const NewsBulkStep *step = &g_array_index (steps, NewsBulkStep, i);
      gboolean stands = still_stands (store, step, entry, corrections);
      if (stands && !g_str_equal (step->field, NEWS_STEP_EVENT))
        news_item_set_correction (store, item, step->field, step->was);
      else if (stands && !move_back (run, entry, step->was, error))
        return FALSE;
      if (stands || !news_bulk_step_is_covered (store, change, item, step->field))
        news_bulk_step_end (store, change, item, step->field);
      undone += stands;
    }
  run->bulk->changed += undone > 0;
  run->bulk->left += undone < steps->len;
  return news_item_rebuild (run->filer, item, error);
}

gboolean
news_bulk_undo (NewsStore *store, NewsBulk *bulk, GError **error)
{
  bulk->change = bulk->change ?: news_bulk_last (store);
  bulk->items = news_bulk_items (store, bulk->change);
  if (roaring_bitmap_is_empty (bulk->items))
    return news_db_ok (store, error)
           && news_fail (error, NEWS_ERROR_NOT_FOUND,
                         "There is no such change to take back; see `newsfs undo --list`");
  g_autoptr (GHashTable) remade = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return for_each (store, &(Run){ bulk, .remade = remade }, undo_one, error);
}
