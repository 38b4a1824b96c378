#include "ingest/filing/retraction.h"

#include "catalogue/enclosures.h"
#include "catalogue/tag-sets.h"
#include "catalogue/tags.h"
#include "db/db.h"
#include "ingest/analyse/category.h"
#include "ingest/analyse/vocabulary.h"
#include "ingest/filing/filer-private.h"

/* A standard category is nobody's own word, and the lexicon gives it too. */
static gboolean
is_standard (const char *category)
{
  for (gsize i = 0; i < G_N_ELEMENTS (news_category_keys); i++)
    if (g_str_equal (category, news_category_keys[i]))
      return TRUE;
  return FALSE;
}

/* Returns: (transfer full): the categories that an item hidden since @change had stated, and that
 * no visible item states. One that was never visible has taught nothing, except in format 1. */
static GHashTable *
lost_categories (NewsStore *store, gint64 change)
{
  GHashTable *lost = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (NewsRows) rows = news_db_query (
      store,
      "SELECT category FROM labels WHERE typeof(category) = 'text' AND label IN"
      " (SELECT label FROM history h CROSS JOIN prints USING (item) WHERE change > ?1 AND state != "
      "0"
      "  AND (?1 = 0 OR EXISTS (SELECT 1 FROM history WHERE item = h.item AND state = 0)))"
      " AND NOT EXISTS (SELECT 1 FROM prints p CROSS JOIN items USING (item)"
      "  WHERE p.label = labels.label AND p.label != 0 AND +state = 0)",
      change);
  while (news_rows_next (rows))
    if (!is_standard (news_rows_text (rows, 0)))
      g_hash_table_add (lost, g_strdup (news_rows_text (rows, 0)));
  return lost;
}

/* Format 1 forgot the label of a purged item, and left it on those that had learnt it. */
static void
add_untaught_categories (NewsStore *store, GHashTable *lost)
{
  g_autoptr (NewsRows) rows = news_db_query (
      store, "SELECT key FROM tags WHERE facet = ?1 AND key NOT IN (SELECT category FROM labels)",
      NEWS_FACET_CATEGORY);
  while (news_rows_next (rows))
    if (!is_standard (news_rows_text (rows, 0)))
      g_hash_table_add (lost, g_strdup (news_rows_text (rows, 0)));
}

static gboolean
rewrite (NewsFiler *filer, gint64 version, NewsRecord *record, GError **error)
{
  gint64 item = news_version_item (filer->store, version);
  if (!news_filer_prepare (filer, error) || !news_item_unindex (filer->store, item, error))
    return FALSE;
  news_analyse_again (filer, record);
  news_version_rewrite (filer->store, version, record);
  news_spell_record (filer, record);
  return news_item_rebuild (filer, item, error);
}

/* Reports of the past would show the name, and a purge would spare it for their sake. */
static void
remove_from_history (NewsStore *store, gint64 item, const NewsSet *tags)
{
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT change, tags FROM history WHERE item = ?1", item);
  while (news_rows_next (rows))
    {
      g_autoptr (GArray) kept = news_rows_tags (rows, 1);
      for (guint i = kept->len; i-- > 0;)
        if (roaring_bitmap_contains (tags, g_array_index (kept, gint64, i)))
          g_array_remove_index (kept, i);
      g_autoptr (GString) left = news_tags_pack (kept);
      news_db_run (store, "UPDATE history SET tags = ?2 WHERE change = ?1",
                   news_rows_number (rows, 0), news_arg_blob (left->str, left->len));
    }
}

static gboolean
unlearn (NewsFiler *filer, gint64 item, GHashTable *lost, const NewsSet *tags, GError **error)
{
  g_autoptr (GArray) versions = news_item_versions (filer->store, item, error);
  for (guint i = 0; versions != NULL && i < versions->len; i++)
    {
      gint64 version = g_array_index (versions, gint64, i);
      g_autoptr (NewsRecord) record = news_version_load (filer->store, version, NULL);
      if (record == NULL || record->found.category == NULL
          || !g_hash_table_contains (lost, record->found.category))
        continue;
      g_autofree char *stated =
          record->category != NULL ? news_category_from_label (record->category) : NULL;
      if (stated != NULL)
        continue;
      g_clear_pointer (&record->found.category, g_free);
      remove_from_history (filer->store, item, tags);
      if (!rewrite (filer, version, record, error))
        return FALSE;
    }
  return versions != NULL;
}

/* Hidden items are in no tag's set, and may come back. */
static void
add_hidden_bearers (NewsStore *store, const NewsSet *tags, NewsSet *items)
{
  g_autoptr (GArray) hidden = news_db_numbers (store, "SELECT item FROM items WHERE state != 0");
  for (guint i = 0; i < hidden->len; i++)
    {
      g_autoptr (GArray) own = news_item_tags (store, g_array_index (hidden, gint64, i), NULL);
      for (guint j = 0; own != NULL && j < own->len; j++)
        if (roaring_bitmap_contains (tags, g_array_index (own, gint64, j)))
          roaring_bitmap_add (items, g_array_index (hidden, gint64, i));
    }
}

static gboolean
retract_categories (NewsFiler *filer, GHashTable *lost, GError **error)
{
  g_autoptr (NewsSet) tags = roaring_bitmap_create (), items = roaring_bitmap_create ();
  g_autoptr (GList) categories = g_hash_table_get_keys (lost);
  for (const GList *each = categories; each != NULL; each = each->next)
    {
      gint64 tag = news_tag_find (filer->store, NEWS_FACET_CATEGORY, each->data);
      if (tag == 0)
        continue;
      g_autoptr (NewsSet) bearers = news_tag_items (filer->store, tag, error);
      if (bearers == NULL)
        return FALSE;
      for (; tag != 0;
           tag = news_db_number (filer->store, "SELECT parent FROM tags WHERE tag = ?1", tag))
        roaring_bitmap_add (tags, tag);
      roaring_bitmap_or_inplace (items, bearers);
    }
  if (!roaring_bitmap_is_empty (tags))
    add_hidden_bearers (filer->store, tags, items);

  NEWS_SET_EACH (each, items)
    if (!unlearn (filer, each.current_value, lost, tags, error))
      return FALSE;
  return TRUE;
}

static gboolean
retract_quotes (NewsFiler *filer, gint64 version, GError **error)
{
  g_autoptr (NewsRecord) record = news_version_load (filer->store, version, error);
  if (record == NULL)
    return FALSE;
  g_clear_pointer (&record->body, g_free);
  if (record->title == NULL)
    record->title = g_strdup (record->id);
  news_texts_add (&record->notes, "What it said of its parts is left out, as one was hidden");
  if (!rewrite (filer, version, record, error))
    return FALSE;
  news_enclosures_note (filer->store, version, record);
  return TRUE;
}

/* Takes @categories. */
static gboolean
retract (NewsStore *store, gint64 change, GHashTable *categories, GError **error)
{
  g_autoptr (GHashTable) lost = categories;
  g_autoptr (GArray) quoting = news_enclosures_take_quoting (store, change);
  if (g_hash_table_size (lost) == 0 && quoting->len == 0)
    return news_db_ok (store, error);
  g_autoptr (NewsFiler) filer = news_filer_new (store);
  for (guint i = 0; i < quoting->len; i++)
    if (!retract_quotes (filer, g_array_index (quoting, gint64, i), error))
      return FALSE;
  return retract_categories (filer, lost, error);
}

gboolean
news_retract_since (NewsStore *store, gint64 change, GError **error)
{
  return retract (store, change, lost_categories (store, change), error);
}

gboolean
news_retract_all (NewsStore *store, GError **error)
{
  GHashTable *lost = lost_categories (store, 0);
  add_untaught_categories (store, lost);
  return retract (store, 0, lost, error);
}
