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
static GPtrArray *
lost_categories (NewsStore *store, gint64 change)
{
  return news_db_texts (
      store,
      "SELECT category FROM labels WHERE typeof(category) = 'text' AND label IN"
      " (SELECT label FROM history h CROSS JOIN prints USING (item)"
      "  WHERE change > ?1 AND state != 0"
      "  AND (?1 = 0 OR EXISTS (SELECT 1 FROM history WHERE item = h.item AND state = 0)))"
      " AND NOT EXISTS (SELECT 1 FROM prints p CROSS JOIN items USING (item)"
      "  WHERE p.label = labels.label AND p.label != 0 AND +state = 0)",
      change);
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

/* @lost has the tag of each category, and @tags also those above them. */
static gboolean
unlearn (NewsFiler *filer, gint64 item, GHashTable *lost, const NewsSet *tags, GError **error)
{
  g_autoptr (GArray) versions = news_item_versions (filer->store, item, error);
  for (guint i = 0; versions != NULL && i < versions->len; i++)
    {
      gint64 version = g_array_index (versions, gint64, i);
      g_autoptr (NewsRecord) record = news_version_load (filer->store, version, NULL);
      gsize tag = record != NULL && record->found.category != NULL
                      ? GPOINTER_TO_SIZE (g_hash_table_lookup (lost, record->found.category))
                      : 0;
      if (tag == 0)
        continue;
      g_autofree char *stated =
          record->category != NULL ? news_category_from_label (record->category) : NULL;
      if (stated != NULL)
        continue;
      if (version == news_item_shown (filer->store, item))
        news_db_run (filer->store, "INSERT OR IGNORE INTO ruled_items VALUES (-?1, ?2)", tag, item);
      g_clear_pointer (&record->found.category, g_free);
      remove_from_history (filer->store, item, tags);
      if (!rewrite (filer, version, record, error))
        return FALSE;
    }
  return versions != NULL;
}

static gboolean
retract_categories (NewsFiler *filer, const GPtrArray *categories, GError **error)
{
  NewsStore *store = filer->store;
  g_autoptr (GHashTable) lost = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (NewsSet) own = roaring_bitmap_create (), tags = roaring_bitmap_create ();
  for (guint i = 0; i < categories->len; i++)
    {
      gint64 tag = news_tag_find (store, NEWS_FACET_CATEGORY, categories->pdata[i]);
      if (tag == 0 || is_standard (categories->pdata[i]))
        continue;
      g_hash_table_insert (lost, categories->pdata[i], GSIZE_TO_POINTER (tag));
      roaring_bitmap_add (own, tag);
      for (; tag != 0; tag = news_db_number (store, "SELECT parent FROM tags WHERE tag = ?1", tag))
        roaring_bitmap_add (tags, tag);
    }
  g_autoptr (NewsSet) items = roaring_bitmap_create ();
  news_tags_add_bearers (store, own, items);
  NEWS_SET_EACH (each, items)
    if (!unlearn (filer, each.current_value, lost, tags, error))
      return FALSE;
  return TRUE;
}

static gboolean
give_back (NewsFiler *filer, const char *category, GError **error)
{
  g_autoptr (NewsSet) items =
      news_db_set (filer->store, "DELETE FROM ruled_items WHERE rule = -?1 RETURNING item",
                   news_tag_find (filer->store, NEWS_FACET_CATEGORY, category));
  NEWS_SET_EACH (each, items)
    {
      gint64 version = news_item_shown (filer->store, each.current_value);
      g_autoptr (NewsRecord) record = news_version_load (filer->store, version, NULL);
      if (record == NULL)
        continue;
      news_text_replace (&record->found.category, g_strdup (category));
      if (!rewrite (filer, version, record, error))
        return FALSE;
    }
  return TRUE;
}

/* Returns: (transfer full): the categories that visible items changed since @change state, if any
 * item waits for one. */
static GPtrArray *
regained_categories (NewsStore *store, gint64 change)
{
  if (!news_db_number (store, "SELECT 1 FROM ruled_items WHERE rule < 0"))
    return g_ptr_array_new ();
  return news_db_texts (
      store,
      "SELECT category FROM labels WHERE typeof(category) = 'text' AND label IN"
      " (SELECT label FROM history CROSS JOIN prints USING (item) CROSS JOIN items i USING (item)"
      "  WHERE change > ?1 AND +i.state = 0)",
      change);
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

static gboolean
retract (NewsStore *store, gint64 change, const GPtrArray *lost, GError **error)
{
  g_autoptr (GArray) quoting = news_enclosures_take_quoting (store, change);
  g_autoptr (GPtrArray) regained = regained_categories (store, change);
  if (lost->len + quoting->len + regained->len == 0)
    return news_db_ok (store, error);
  g_autoptr (NewsFiler) filer = news_filer_new (store);
  for (guint i = 0; i < quoting->len; i++)
    if (!retract_quotes (filer, g_array_index (quoting, gint64, i), error))
      return FALSE;
  for (guint i = 0; i < regained->len; i++)
    if (!give_back (filer, regained->pdata[i], error))
      return FALSE;
  return retract_categories (filer, lost, error);
}

gboolean
news_retract_since (NewsStore *store, gint64 change, GError **error)
{
  g_autoptr (GPtrArray) lost = lost_categories (store, change);
  return retract (store, change, lost, error);
}

gboolean
news_retract_all (NewsStore *store, GError **error)
{
  g_autoptr (GPtrArray) lost = lost_categories (store, 0);
  /* Format 1 forgot the label of a purged item, and left it on those that had learnt it. */
  g_ptr_array_extend_and_steal (
      lost,
      news_db_texts (
          store,
          "SELECT key FROM tags WHERE facet = ?1 AND key NOT IN (SELECT category FROM labels)",
          NEWS_FACET_CATEGORY));
  return retract (store, 0, lost, error);
}
