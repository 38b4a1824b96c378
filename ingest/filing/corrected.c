/* A corrected record is the shown version with the user's values stated in it, analysed again.
 * So a corrected body gets its own abstract, and corrections outlive revisions and `reindex`.
 *
 * A correction replaces a field. A list may also have names added or taken away, which are applied
 * last, so that the rest of the list still follows revisions and better analysis. */

#include "base/cues.h"
#include "base/fold.h"
#include "base/text.h"
#include "catalogue/name-rules.h"
#include "ingest/filing/filer-private.h"
#include "ingest/read/fields.h"

/* The value that empties a field, where an empty value takes the correction back. */
static gboolean
means_nothing (const char *value)
{
  return g_strv_contains ((const char *[]){ "-", "none", "undated", "无", NULL }, value);
}

/* Corrections that replace no field are left alone. */
static gboolean
state_field (NewsFiler *filer, NewsRecord *record, const char *name, const char *value,
             GError **error)
{
  const NewsFieldInfo *field = news_field_named (name);
  if (field == NULL || !(field->flags & NEWS_CORRECTABLE))
    return TRUE;
  if (news_field_is_text (field))
    {
      news_text_replace (&NEWS_TEXT_AT (record, field->stated),
                         means_nothing (value)                 ? NULL
                         : field->kind == NEWS_KIND_PARAGRAPHS ? news_text_tidy_body (value)
                                                               : news_text_tidy_line (value));
      return TRUE;
    }
  if (field->kind == NEWS_KIND_LIST)
    g_clear_pointer (&NEWS_LIST_AT (record, field->stated), g_ptr_array_unref);
  if (field->kind == NEWS_KIND_DATE)
    record->date = (NewsDate){ 0 };
  return means_nothing (value)
         || news_fields_set (record, name, value, news_store_settings (filer->store), error);
}

char *
news_correction_of_change (const NewsFieldInfo *field, char sign)
{
  return g_strdup_printf ("%s%c", field->name, sign);
}

gboolean
news_correction_check (NewsFiler *filer, const char *field, const char *value, GError **error)
{
  g_autoptr (NewsRecord) trial = news_record_new (NEWS_TYPE_TEXT);
  g_autoptr (GError) wrong = NULL;
  if (!state_field (filer, trial, field, value, &wrong))
    return news_fail (error, NEWS_ERROR_USAGE, "%s: %s", field, wrong->message);
  if (g_str_equal (field, "date") && trial->date.day == 0 && !means_nothing (value))
    return news_fail (error, NEWS_ERROR_USAGE, "date: \"%s\" names no day", value);
  return TRUE;
}

static void
add_keys (NewsFiler *filer, const NewsFieldInfo *field, const GPtrArray *names, GPtrArray **keys)
{
  for (guint i = 0; names != NULL && i < names->len; i++)
    {
      g_autofree char *key = news_key_of_name (filer, field->facet, names->pdata[i]);
      news_texts_add (keys, key);
    }
}

/* Returns: (transfer full) (nullable): the names that were added to a list, or taken from it. */
static GPtrArray *
changed_names (GHashTable *corrections, const NewsFieldInfo *field, char sign)
{
  g_autofree char *name = news_correction_of_change (field, sign);
  GPtrArray *names = NULL;
  news_fields_split (&names, g_hash_table_lookup (corrections, name) ?: "");
  return names;
}

/* Takes from @keys what @name stands for: its key, however folded, and with levels all below it.
 * A name that the store knows in another spelling counts too, as it does in the tree. */
static void
remove_name (NewsFiler *filer, const NewsFieldInfo *field, const char *name, GPtrArray *keys)
{
  g_autofree char *key = news_key_of_name (filer, field->facet, name);
  g_autofree char *unwanted = news_fold (key ?: name);
  g_autofree char *below = g_strconcat (unwanted, "/", NULL);
  g_autoptr (GArray) tags =
      news_tags_spelled (filer->store, field->facet, NEWS_ANY_PARENT, name, NULL);
  if (tags != NULL)
    news_tags_follow_rules (filer->store, field->facet, tags);
  for (guint i = keys->len; i-- > 0;)
    {
      g_autofree char *folded = news_fold (keys->pdata[i]);
      g_autofree char *ruled = news_name_ruled (filer->store, field->facet, keys->pdata[i], 0);
      g_autofree char *shown = news_fold (ruled ?: "");
      gboolean goes = g_str_equal (folded, unwanted) || g_str_equal (shown, unwanted)
                      || (field->flags & NEWS_LEVELS
                          && (g_str_has_prefix (folded, below) || g_str_has_prefix (shown, below)));
      gint64 tag = news_tag_find (filer->store, field->facet, ruled ?: keys->pdata[i]);
      for (guint j = 0; tags != NULL && j < tags->len; j++)
        goes |= g_array_index (tags, gint64, j) == tag;
      if (goes)
        g_ptr_array_remove_index (keys, i);
    }
}

static void
correct_list (NewsFiler *filer, NewsRecord *record, const NewsFieldInfo *field,
              GHashTable *corrections)
{
  GPtrArray **found = &NEWS_LIST_AT (record, field->found);
  if (g_hash_table_contains (corrections, field->name))
    {
      g_clear_pointer (found, g_ptr_array_unref);
      add_keys (filer, field, NEWS_LIST_AT (record, field->stated), found);
    }
  g_autoptr (GPtrArray) removed = changed_names (corrections, field, '-');
  for (guint i = 0; removed != NULL && *found != NULL && i < removed->len; i++)
    remove_name (filer, field, removed->pdata[i], *found);
  g_autoptr (GPtrArray) added = changed_names (corrections, field, '+');
  add_keys (filer, field, added, found);
  /* As stated names, so that the word filter reads them. */
  for (guint i = 0; added != NULL && i < added->len; i++)
    news_texts_add (&NEWS_LIST_AT (record, field->stated), added->pdata[i]);
}

/* Analysis adds to what is stated, or overrules it; a correction is the whole truth. */
static void
overrule_findings (NewsFiler *filer, NewsRecord *record, GHashTable *corrections)
{
  NEWS_EACH_FIELD (field, NEWS_CORRECTABLE)
    if (field->kind == NEWS_KIND_LIST)
      correct_list (filer, record, field, corrections);
  if (g_hash_table_contains (corrections, "language"))
    news_text_replace (&record->found.language,
                       record->language != NULL ? g_ascii_strdown (record->language, -1) : NULL);
  if (g_hash_table_contains (corrections, "category") && record->category == NULL)
    g_clear_pointer (&record->found.category, g_free);
  if (g_hash_table_contains (corrections, "date"))
    {
      record->found.date = record->date;
      news_text_replace (&record->found.date_from, g_strdup (NEWS_DATE_FROM_USER));
    }
}

void
news_filer_analyse (NewsFiler *filer, NewsRecord *record)
{
  news_analyse (filer->analyser, record);
}

void
news_analyse_again (NewsFiler *filer, NewsRecord *record)
{
  /* The category that the store had learnt for it is beyond the analysis of one record. */
  g_autofree char *learnt = g_steal_pointer (&record->found.category);
  news_analyse (filer->analyser, record);
  if (record->category == NULL && learnt != NULL)
    news_text_replace (&record->found.category, g_steal_pointer (&learnt));
}

static gboolean
apply (NewsFiler *filer, NewsRecord *record, GHashTable *corrections, GError **error)
{
  g_autofree char *cued_body = record->cues != NULL ? g_strdup (record->body) : NULL;
  GHashTableIter each;
  g_hash_table_iter_init (&each, corrections);
  for (gpointer field, value; g_hash_table_iter_next (&each, &field, &value);)
    if (!state_field (filer, record, field, value, error))
      return FALSE;
  if (cued_body != NULL && g_hash_table_contains (corrections, "body"))
    news_cues_follow_edit (record, cued_body);

  news_analyse_again (filer, record);
  overrule_findings (filer, record, corrections);
  news_spell_record (filer, record);
  return TRUE;
}

gboolean
news_item_correct_record (NewsFiler *filer, gint64 item, NewsRecord **corrected, GError **error)
{
  NewsStore *store = filer->store;
  g_autoptr (GHashTable) corrections = news_item_corrections (store, item);
  g_hash_table_remove (corrections, NEWS_CORRECTION_STARS);
  g_hash_table_remove (corrections, NEWS_CORRECTION_RELEASED);

  g_autoptr (NewsRecord) record = NULL;
  if (g_hash_table_size (corrections) > 0
      && !((record = news_version_load (store, news_item_shown (store, item), error)) != NULL
           && apply (filer, record, corrections, error)))
    return FALSE;
  news_item_set_corrected_record (store, item, record);
  *corrected = g_steal_pointer (&record);
  return TRUE;
}

gboolean
news_item_rebuild (NewsFiler *filer, gint64 item, GError **error)
{
  g_autoptr (NewsRecord) corrected = NULL;
  if (!news_item_correct_record (filer, item, &corrected, error))
    return FALSE;
  if (corrected != NULL)
    news_screen_record (filer, corrected, item);
  news_item_refresh (filer->store, item);
  return news_item_index (filer->store, item, error);
}
