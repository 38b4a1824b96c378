/* Moving versions between items: out of one that holds several articles, and from one into another
 * that turns out to be the same article. */
#include "ingest/transfer.h"

#include "catalogue/derive.h"
#include "ingest/corrections.h"
#include "ingest/filing/filer-private.h"

static void
copy_hold (NewsStore *store, gint64 from, gint64 to, NewsState state)
{
  g_autoptr (NewsHold) hold = news_hold_load (store, from, state, NULL);
  if (hold != NULL)
    news_hold_put (store, &(NewsHold){ to, state, .reason = hold->reason });
}

/* Has the comparer know @item by the version that it shows. */
static gboolean
learn_shown (NewsFiler *filer, gint64 item, GError **error)
{
  g_autoptr (NewsRecord) record =
      news_version_load (filer->store, news_item_shown (filer->store, item), error);
  if (record == NULL)
    return FALSE;
  news_analyse_again (filer, record);
  return news_learn_record (filer, record, item, 0, FALSE, error);
}

static gboolean
settle_and_learn (NewsFiler *filer, gint64 item, GError **error)
{
  return news_item_settle (filer, item, error) && learn_shown (filer, item, error);
}

/* Makes the next item of some of @from's versions, and leaves @from to the caller. */
static gboolean
move_to_new_item (NewsFiler *filer, gint64 from, const NewsSet *versions, GError **error)
{
  NewsStore *store = filer->store;
  gint64 item = news_item_next (store);
  NEWS_SET_EACH (each, versions)
    news_version_move (store, each.current_value, item);
  copy_hold (store, from, item, NEWS_STATE_QUARANTINED);
  NewsChoice choice;
  if (!news_item_choose (store, item, &choice, error))
    return FALSE;
  /* Not by news_item_index(), which would derive the event for each item. */
  NEWS_SET_EACH (each, versions)
    {
      g_autoptr (NewsRecord) record = news_version_load (store, each.current_value, error);
      if (record == NULL || !news_indexes_add (store, item, record, error))
        return FALSE;
      if (each.current_value == choice.shown)
        news_derive_new (store, item, choice.shown, record, news_item_event (store, from));
    }
  if (roaring_bitmap_get_cardinality (versions) > 1)
    news_item_refresh (store, item);
  return learn_shown (filer, item, error);
}

gboolean
news_filer_split_off (NewsFiler *filer, gint64 item, const GArray *versions, const char *reason,
                      GError **error)
{
  NewsStore *store = filer->store;
  g_autoptr (NewsSet) leaving = news_set_take_numbers (g_array_ref ((GArray *) versions));
  news_hold_put (
      store, &(NewsHold){ news_item_next (store), NEWS_STATE_TRASHED, .reason = (char *) reason });
  return news_item_unindex (store, item, error) && move_to_new_item (filer, item, leaving, error)
         && settle_and_learn (filer, item, error);
}

gboolean
news_item_split (NewsFiler *filer, gint64 item, const GPtrArray *groups, GArray *new_items,
                 GError **error)
{
  NewsStore *store = filer->store;
  g_autoptr (NewsSet) rest = news_set_take_numbers (news_item_versions (store, item, error));
  if (rest == NULL || !news_item_unindex (store, item, error))
    return FALSE;
  guint32 first = roaring_bitmap_minimum (rest);
  for (guint i = 0; i < groups->len; i++)
    roaring_bitmap_andnot_inplace (rest, groups->pdata[i]);

  for (guint i = 0; i < groups->len; i++)
    {
      const NewsSet *leaving =
          roaring_bitmap_contains (groups->pdata[i], first) ? rest : groups->pdata[i];
      if (roaring_bitmap_is_empty (leaving))
        continue;
      gint64 made = news_item_next (store);
      /* Which of the articles the user meant to trash cannot be told. */
      copy_hold (store, item, made, NEWS_STATE_TRASHED);
      if (!move_to_new_item (filer, item, leaving, error))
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

/* Returns: (transfer full): what the versions of one article have in common. */
static char *
article_key (const NewsVersion *copy)
{
  const char *scope = news_record_scope (copy->record);
  g_autofree char *folded = scope != NULL ? g_ascii_strdown (scope, -1) : NULL;
  return scope != NULL ? g_strconcat (folded, "\n", copy->record->id, NULL)
                       : g_strdup_printf ("%" G_GINT64_FORMAT, copy->version);
}

/* A copy leaves with its revisions. One of the article shown leaves only if it is @selected, which
 * is NULL for all other articles. */
static GPtrArray *
gather_groups (const NewsItem *item, const NewsRecord *shown, const NewsSet *selected)
{
  GPtrArray *groups = g_ptr_array_new_with_free_func ((GDestroyNotify) roaring_bitmap_free);
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < item->copies->len; i++)
    {
      const NewsVersion *copy = item->copies->pdata[i];
      g_autofree char *key = article_key (copy);
      if ((selected != NULL ? roaring_bitmap_contains (selected, i)
                            : !news_have_one_id (copy->record, shown))
          && !g_hash_table_contains (by_key, key))
        {
          g_ptr_array_add (groups, roaring_bitmap_create ());
          g_hash_table_insert (by_key, g_steal_pointer (&key), groups->pdata[groups->len - 1]);
        }
    }
  for (guint i = 0; i < item->copies->len; i++)
    {
      const NewsVersion *copy = item->copies->pdata[i];
      g_autofree char *key = article_key (copy);
      NewsSet *group = g_hash_table_lookup (by_key, key);
      if (group != NULL
          && (!news_have_one_id (copy->record, shown) || roaring_bitmap_contains (selected, i)))
        roaring_bitmap_add (group, copy->version);
    }
  return groups;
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
  g_autoptr (GPtrArray) groups = gather_groups (item, shown, selected);
  if (groups->len == 0)
    return news_fail (error, NEWS_ERROR_FAILED,
                      "The copies of item %s are all revisions of its own story; to separate one "
                      "even so, name it",
                      item->id.text);
  return news_item_split (filer, number, groups, new_items, error);
}

gboolean
news_unmerge (NewsStore *store, gint64 item, const char *const *copies, GArray *new_items,
              GError **error)
{
  g_autoptr (NewsFiler) filer = news_filer_new (store);
  return news_filer_begin (filer, error)
         && news_filer_finish (filer, unmerge (filer, item, copies, new_items, error), error);
}
