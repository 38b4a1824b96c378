/* Moving versions between items: out of one that holds several stories, and from one into another
 * that turns out to be the same story. */
#include "ingest/transfer.h"

#include "ingest/corrections.h"
#include "ingest/filing/filer-private.h"

/* Unlike news_item_index(), this does not load the item, which would derive its event each time. */
static gboolean
index_versions (NewsStore *store, gint64 item, const GArray *versions, GError **error)
{
  for (guint i = 0; i < versions->len; i++)
    {
      g_autoptr (NewsRecord) record =
          news_version_load (store, g_array_index (versions, gint64, i), error);
      if (record == NULL || !news_indexes_add (store, item, record, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
copy_hold (NewsStore *store, gint64 from, gint64 to, NewsState state, GError **error)
{
  g_autoptr (NewsHold) hold = news_hold_load (store, from, state, NULL);
  if (hold != NULL)
    hold->item = to;
  return hold == NULL || news_hold_put (store, hold, error);
}

/* Makes an item of some of @from's versions, and leaves @from to the caller. Gives 0 on error. */
static gint64
move_to_new_item (NewsFiler *filer, const NewsEntry *from, const GArray *versions, GError **error)
{
  NewsStore *store = filer->store;
  gint64 item = news_item_next (store);
  for (guint i = 0; i < versions->len; i++)
    news_version_move (store, g_array_index (versions, gint64, i), item);
  NewsChoice choice;
  g_autoptr (NewsRecord) record = NULL;
  if (!copy_hold (store, from->item, item, NEWS_STATE_QUARANTINED, error)
      || !news_item_choose (store, item, &choice, error)
      || (record = news_version_load (store, choice.shown, error)) == NULL)
    return 0;
  news_item_create_from_copy (store, item, choice.shown, record, from->event);
  news_analyse_again (filer, record);
  return (versions->len == 1 || news_item_refresh (store, item, error))
                 && index_versions (store, item, versions, error)
                 && (record->killed
                     || news_comparer_learn (filer->comparer, record, item, 0, FALSE, error))
             ? item
             : 0;
}

/* Ends a change that may have left @item with another story than the comparer knows it by. */
static gboolean
settle_and_learn (NewsFiler *filer, gint64 item, GError **error)
{
  g_auto (NewsEntry) entry = { 0 };
  g_autoptr (NewsRecord) record = NULL;
  if (!news_item_settle (filer, item, error)
      || !news_entry_load_any (filer->store, item, &entry, error)
      || (record = news_version_load (filer->store, entry.version, error)) == NULL)
    return FALSE;
  news_analyse_again (filer, record);
  return record->killed || news_comparer_learn (filer->comparer, record, item, 0, FALSE, error);
}

gboolean
news_filer_part (NewsFiler *filer, gint64 item, const GArray *versions, const char *reason,
                 GError **error)
{
  NewsStore *store = filer->store;
  NewsHold trashed = { news_item_next (store), NEWS_STATE_TRASHED, .reason = (char *) reason };
  g_auto (NewsEntry) entry = { 0 };
  return news_entry_load_any (store, item, &entry, error) && news_item_unindex (store, item, error)
         && news_hold_put (store, &trashed, error)
         && move_to_new_item (filer, &entry, versions, error) != 0
         && settle_and_learn (filer, item, error);
}

gboolean
news_item_divide (NewsFiler *filer, gint64 item, const GPtrArray *parts, GArray *new_items,
                  GError **error)
{
  NewsStore *store = filer->store;
  g_auto (NewsEntry) entry = { 0 };
  g_autoptr (GArray) all = news_item_versions (store, item, error);
  if (all == NULL || !news_entry_load_any (store, item, &entry, error)
      || !news_item_unindex (store, item, error))
    return FALSE;
  g_autoptr (NewsSet) rest = roaring_bitmap_create ();
  for (guint i = 0; i < all->len; i++)
    roaring_bitmap_add (rest, g_array_index (all, gint64, i));
  for (guint i = 0; i < parts->len; i++)
    for (guint j = 0; j < ((GArray *) parts->pdata[i])->len; j++)
      roaring_bitmap_remove (rest, g_array_index ((GArray *) parts->pdata[i], gint64, j));
  g_autoptr (GArray) others = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (guint i = 0; i < all->len; i++)
    if (roaring_bitmap_contains (rest, g_array_index (all, gint64, i)))
      g_array_append_val (others, g_array_index (all, gint64, i));

  for (guint i = 0; i < parts->len; i++)
    {
      const GArray *part = parts->pdata[i];
      gboolean made_item = g_array_index (part, gint64, 0) == g_array_index (all, gint64, 0);
      if (made_item && others->len == 0)
        continue;
      /* Which of the stories the user meant to trash cannot be told. */
      if (!copy_hold (store, item, news_item_next (store), NEWS_STATE_TRASHED, error))
        return FALSE;
      gint64 made = move_to_new_item (filer, &entry, made_item ? others : part, error);
      if (made == 0)
        return FALSE;
      if (new_items != NULL)
        g_array_append_val (new_items, made);
    }
  return settle_and_learn (filer, item, error);
}

/* What a user did to an item cannot be carried over to another. */
static gboolean
is_untouched (NewsStore *store, const NewsEntry *entry)
{
  return !news_item_has_corrections (store, entry->item);
}

static gboolean
is_set_aside (const NewsEntry *entry)
{
  return entry->state == NEWS_STATE_TRASHED || entry->state == NEWS_STATE_QUARANTINED;
}

gboolean
news_items_join (NewsFiler *filer, gint64 *item, gint64 other, GError **error)
{
  NewsStore *store = filer->store;
  g_auto (NewsEntry) a = { 0 };
  g_auto (NewsEntry) b = { 0 };
  if (!news_entry_load_any (store, MIN (*item, other), &a, error)
      || !news_entry_load_any (store, MAX (*item, other), &b, error))
    return FALSE;
  gboolean keeps_newer = !is_untouched (store, &b)
                         || (is_untouched (store, &a) && a.state != NEWS_STATE_VISIBLE
                             && b.state == NEWS_STATE_VISIBLE);
  const NewsEntry *kept = keeps_newer ? &b : &a, *gone = keeps_newer ? &a : &b;
  if (is_set_aside (&a) || is_set_aside (&b) || !is_untouched (store, gone))
    return TRUE;
  if (!news_item_unindex (store, gone->item, error)
      || !news_item_unindex (store, kept->item, error))
    return FALSE;
  news_item_absorb (store, kept->item, gone->item);
  *item = kept->item;
  return settle_and_learn (filer, kept->item, error);
}

/* Unmerging */

/* Whether @name ends as the files in copies/ do, "…_17.txt", or is that number alone. */
static gboolean
is_file_of (const NewsVersion *copy, const char *name)
{
  const char *last = strrchr (name, '_') != NULL ? strrchr (name, '_') + 1 : name;
  g_autofree char *number = g_strndup (last, strcspn (last, "."));
  gint64 version;
  return g_ascii_string_to_signed (number, 10, 1, G_MAXINT64, &version, NULL)
         && version == copy->version;
}

static gboolean
is_ref_of (const NewsVersion *copy, const char *name)
{
  return g_strcmp0 (news_record_ref (copy->record), name) == 0;
}

static gboolean
is_source_of (const NewsVersion *copy, const char *name)
{
  return copy->record->source != NULL && g_ascii_strcasecmp (copy->record->source, name) == 0;
}

static gboolean
select_copies (const NewsItem *item, const char *name, NewsSet *selected, GError **error)
{
  static gboolean (*const tests[]) (const NewsVersion *, const char *) = { is_ref_of, is_file_of,
                                                                           is_source_of };
  gboolean found = FALSE;
  for (gsize test = 0; !found && test < G_N_ELEMENTS (tests); test++)
    for (guint i = 0; i < item->copies->len; i++)
      if (tests[test](item->copies->pdata[i], name))
        {
          roaring_bitmap_add (selected, i);
          found = TRUE;
        }
  return found
         || news_fail (error, NEWS_ERROR_NOT_FOUND,
                       "Item %s has no copy \"%s\"; give a copy's ref or source, or its name in "
                       "copies/",
                       item->id.text, name);
}

/* Returns: (transfer full): what the versions of one story have in common. */
static char *
story_key (const NewsVersion *copy)
{
  const char *scope = news_record_scope (copy->record);
  g_autofree char *folded = scope != NULL ? g_ascii_strdown (scope, -1) : NULL;
  return scope != NULL ? g_strconcat (folded, "\n", copy->record->id, NULL)
                       : g_strdup_printf ("%" G_GINT64_FORMAT, copy->version);
}

/* A copy leaves with its revisions. One of the story shown leaves only if it is @selected, which
 * is NULL for all other stories. */
static GPtrArray *
gather_parts (const NewsItem *item, const NewsRecord *shown, const NewsSet *selected)
{
  GPtrArray *parts = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < item->copies->len; i++)
    {
      const NewsVersion *copy = item->copies->pdata[i];
      g_autofree char *key = story_key (copy);
      if ((selected != NULL ? roaring_bitmap_contains (selected, i)
                            : !news_have_one_id (copy->record, shown))
          && !g_hash_table_contains (by_key, key))
        {
          g_ptr_array_add (parts, g_array_new (FALSE, FALSE, sizeof (gint64)));
          g_hash_table_insert (by_key, g_steal_pointer (&key), parts->pdata[parts->len - 1]);
        }
    }
  for (guint i = 0; i < item->copies->len; i++)
    {
      const NewsVersion *copy = item->copies->pdata[i];
      g_autofree char *key = story_key (copy);
      GArray *part = g_hash_table_lookup (by_key, key);
      if (part != NULL
          && (!news_have_one_id (copy->record, shown) || roaring_bitmap_contains (selected, i)))
        g_array_append_val (part, copy->version);
    }
  return parts;
}

static gboolean
unmerge (NewsFiler *filer, gint64 number, const char *const *names, GArray *new_items,
         GError **error)
{
  g_autoptr (NewsItem) item = news_item_load_any (filer->store, number, error);
  if (item == NULL)
    return FALSE;
  if (is_set_aside (&item->entry))
    return news_fail (error, NEWS_ERROR_NOT_FOUND, "There is no item %s", item->id.text);
  if (item->copies->len == 0)
    return news_fail (error, NEWS_ERROR_FAILED, "Item %s has no copies", item->id.text);
  g_autoptr (NewsSet) selected = names != NULL && *names != NULL ? roaring_bitmap_create () : NULL;
  for (; selected != NULL && *names != NULL; names++)
    if (!select_copies (item, *names, selected, error))
      return FALSE;
  g_autoptr (NewsRecord) shown = news_version_load (filer->store, item->entry.version, error);
  if (shown == NULL)
    return FALSE;
  g_autoptr (GPtrArray) parts = gather_parts (item, shown, selected);
  if (parts->len == 0)
    return news_fail (error, NEWS_ERROR_FAILED,
                      "The copies of item %s are all revisions of its own story; to separate one "
                      "even so, name it",
                      item->id.text);
  return news_item_divide (filer, number, parts, new_items, error);
}

gboolean
news_unmerge (NewsStore *store, gint64 item, const char *const *copies, GArray *new_items,
              GError **error)
{
  g_autoptr (NewsFiler) filer = news_filer_new (store);
  return news_filer_begin (filer, error)
         && news_filer_finish (filer, unmerge (filer, item, copies, new_items, error), error);
}
