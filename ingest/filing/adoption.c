/* An item from another store. It is put together as it was, since comparing its versions again
 * would undo what a user merged, split or unmerged there. */
#include "blobs/blobs.h"
#include "catalogue/drops.h"
#include "catalogue/events.h"
#include "ingest/filing/filer-private.h"
#include "ingest/transfer.h"

static NewsVersion *
version_at (const NewsMovedItem *moved, guint index)
{
  return &g_array_index (moved->versions, NewsVersion, index);
}

/* The other store's settings and category model decided the date and the category. */
static void
analyse_again (NewsFiler *filer, NewsRecord *record)
{
  NewsDate date = record->found.date;
  char *date_from = g_steal_pointer (&record->found.date_from);
  char *category = g_steal_pointer (&record->found.category);
  news_analyse (filer->analyser, record);
  record->found.date = date;
  news_text_replace (&record->found.date_from, date_from);
  news_text_replace (&record->found.category, category);
}

/* Sets @known to an item from before @first_item that has one of the versions, or a reprint. */
static gboolean
find_known (NewsFiler *filer, const NewsMovedItem *moved, gint64 first_item, gint64 *known,
            GError **error)
{
  for (guint i = 0; i < moved->versions->len; i++)
    if ((*known = news_version_find_same (filer->store, version_at (moved, i)->record).item) != 0
        && *known < first_item)
      return TRUE;
  NewsRecord *record = version_at (moved, moved->shown)->record;
  NewsFound found;
  news_record_free (news_find_article (filer->store, record, &found));
  NewsMatch match = { found.item };
  char *category = g_strdup (record->found.category);
  gboolean ok = first_item == 1 || match.copy_of != 0
                || news_comparer_match (filer->comparer, record, &match, error);
  news_text_replace (&record->found.category, category);
  *known = match.copy_of < first_item ? match.copy_of : 0;
  return ok;
}

/* Those made in this store stand. Counts the others in @added. */
static gboolean
add_corrections (NewsFiler *filer, const NewsMovedItem *moved, gint64 item, guint *added,
                 GError **error)
{
  g_autoptr (GHashTable) own = news_item_corrections (filer->store, item);
  const char *field;
  json_t *member;
  json_object_foreach (moved->corrections, field, member)
  {
    const char *value = json_string_value (member);
    /* A release holds for the other store's rules and reviewer. */
    if (value == NULL || g_hash_table_contains (own, field)
        || g_str_equal (field, NEWS_CORRECTION_RELEASED))
      continue;
    if (!news_correction_check (filer, field, value, error)
        || ((*added)++ == 0 && !news_item_unindex (filer->store, item, error)))
      return FALSE;
    news_item_set_correction (filer->store, item, field, value);
  }
  return *added == 0 || news_item_rebuild (filer, item, error);
}

static gint64
event_for (NewsStore *store, const NewsMovedItem *moved)
{
  gint64 event = news_event_of_key (store, moved->event_key);
  if (event != 0)
    return event;
  event = news_event_create (store);
  if (moved->event_name != NULL)
    news_event_rename (store, event, moved->event_name);
  news_event_set_key (store, moved->event_key, event);
  news_event_tie (store, event);
  if (moved->event_is_pinned)
    news_event_pin (store, event);
  return event;
}

static gboolean
add_version (NewsFiler *filer, const NewsMovedItem *moved, guint index, gint64 item, gint64 event,
             gint64 *shown, GError **error)
{
  NewsStore *store = filer->store;
  NewsRecord *record = version_at (moved, index)->record;
  news_spell_record (filer, record);
  news_screen_record (filer, record, item);
  news_blobs_settle (store, record);
  gint64 version = index == 0 ? news_item_create (store, record, event).version
                              : news_item_add_version (store, item, record);
  news_drop_note (store, filer->made, "import", version);
  news_version_set_arrived (store, version, version_at (moved, index)->arrived);
  if (index == moved->shown)
    *shown = version;
  news_group_keep_keys (store, record, item, event);
  return news_indexes_add (store, item, record, error)
         && news_learn_record (filer, record, item, event, index > 0 && index != moved->shown,
                               error);
}

static gboolean
adopt_as_new (NewsFiler *filer, const NewsMovedItem *moved, GError **error)
{
  gint64 event = event_for (filer->store, moved), item = news_item_next (filer->store);
  g_autofree const NewsRecord **records = g_new (const NewsRecord *, moved->versions->len);
  for (guint i = 0; i < moved->versions->len; i++)
    records[i] = version_at (moved, i)->record;
  /* The other store may be of a release that showed what it should not have. */
  NewsStanding standing = news_standing_now (records, moved->versions->len);
  news_holds_follow (filer->store, item, &standing);
  gint64 shown = 0;
  for (guint i = 0; i < moved->versions->len; i++)
    if (!add_version (filer, moved, i, item, event, &shown, error))
      return FALSE;
  if (standing.shown != moved->shown)
    news_version_restate (filer->store, shown);
  if (!news_item_choose (filer->store, item, NULL, error))
    return FALSE;
  if (moved->versions->len > 1)
    news_item_refresh (filer->store, item);
  return add_corrections (filer, moved, item, &(guint){ 0 }, error);
}

static gboolean
merge_into_store (NewsFiler *filer, const NewsMovedItem *moved, NewsFiled *outcome, GError **error)
{
  NewsStore *store = filer->store;
  gint64 item = 0;
  guint corrections = 0;
  for (guint i = 0; i < moved->versions->len; i++)
    {
      NewsReceipt receipt;
      if (!news_filer_file (filer, version_at (moved, i)->record,
                            &(NewsFiling){ .drop = { filer->made, "import" } }, &receipt, error))
        return FALSE;
      if (receipt.outcome != NEWS_FILED_UNCHANGED)
        *outcome = NEWS_FILED_REVISION;
      if (i == moved->shown)
        item = receipt.item;
    }
  g_auto (NewsEntry) entry = { 0 };
  if (!news_entry_load_any (store, item, &entry, error)
      || !add_corrections (filer, moved, item, &corrections, error))
    return FALSE;
  if (corrections > 0)
    *outcome = NEWS_FILED_REVISION;
  if (news_event_of_key (store, moved->event_key) == 0)
    news_event_set_key (store, moved->event_key, entry.event);
  return TRUE;
}

gboolean
news_filer_adopt (NewsFiler *filer, const NewsMovedItem *moved, gint64 first_item,
                  NewsFiled *outcome, GError **error)
{
  *outcome = NEWS_FILED_UNCHANGED;
  const NewsRecord *shown = version_at (moved, moved->shown)->record;
  if (news_original_was_purged (filer->store, shown)
      && news_version_find_same (filer->store, shown).item == 0)
    return TRUE;
  for (guint i = 0; i < moved->versions->len; i++)
    analyse_again (filer, version_at (moved, i)->record);
  gint64 known;
  if (!find_known (filer, moved, first_item, &known, error))
    return FALSE;
  if (known != 0)
    return merge_into_store (filer, moved, outcome, error);
  *outcome = NEWS_FILED_NEW;
  return adopt_as_new (filer, moved, error);
}
