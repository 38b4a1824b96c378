/* A corrected story is the shown version with the user's values stated in it, analysed again.
 * So a corrected body gets its own abstract, and corrections outlive revisions and `reindex`. */

#include "base/text.h"
#include "ingest/filing/filer-private.h"
#include "ingest/read/fields.h"

/* The value that empties a field, where an empty value takes the correction back. */
static gboolean
means_nothing (const char *value)
{
  return g_strv_contains ((const char *[]){ "-", "none", "undated", "无", NULL }, value);
}

static const struct
{
  const char *field;
  gsize offset;
} texts[] = {
  { "title", G_STRUCT_OFFSET (NewsRecord, title) },
  { "abstract", G_STRUCT_OFFSET (NewsRecord, abstract) },
  { "body", G_STRUCT_OFFSET (NewsRecord, body) },
  { "comments", G_STRUCT_OFFSET (NewsRecord, comments) },
  { "byline", G_STRUCT_OFFSET (NewsRecord, byline) },
  { "source", G_STRUCT_OFFSET (NewsRecord, source) },
  { "url", G_STRUCT_OFFSET (NewsRecord, url) },
  { "language", G_STRUCT_OFFSET (NewsRecord, language) },
  { "category", G_STRUCT_OFFSET (NewsRecord, category) },
};

static gboolean
state_field (NewsFiler *filer, NewsRecord *record, const char *field, const char *value,
             GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    if (g_str_equal (field, texts[i].field))
      {
        gboolean has_paragraphs = g_str_equal (field, "body") || g_str_equal (field, "comments");
        news_text_replace (G_STRUCT_MEMBER_P (record, texts[i].offset),
                           means_nothing (value) ? NULL
                           : has_paragraphs      ? news_text_tidy_body (value)
                                                 : news_text_tidy_line (value));
        return TRUE;
      }
  if (g_str_equal (field, "people"))
    g_clear_pointer (&record->people, g_ptr_array_unref);
  if (g_str_equal (field, "places"))
    g_clear_pointer (&record->places, g_ptr_array_unref);
  if (g_str_equal (field, "date"))
    record->date = (NewsDate){ 0 };
  return means_nothing (value)
         || news_fields_set (record, field, value, news_store_settings (filer->store), error);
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

typedef char *(*KeyFunc) (NewsNames *names, const char *name);

static void
file_only_under (NewsFiler *filer, const GPtrArray *stated, KeyFunc key_of, GPtrArray **found)
{
  g_clear_pointer (found, g_ptr_array_unref);
  for (guint i = 0; stated != NULL && i < stated->len; i++)
    {
      g_autofree char *key = key_of (filer->names, stated->pdata[i]);
      news_texts_add (found, key);
    }
}

/* Analysis adds to what is stated, or overrules it; a correction is the whole truth. */
static void
overrule_findings (NewsFiler *filer, NewsRecord *record, GHashTable *corrections)
{
  if (g_hash_table_contains (corrections, "people"))
    file_only_under (filer, record->people, news_names_person_key, &record->found.people);
  if (g_hash_table_contains (corrections, "places"))
    file_only_under (filer, record->places, news_names_place_key, &record->found.places);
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
news_analyse_again (NewsFiler *filer, NewsRecord *record)
{
  /* The category that the store had learnt for it is beyond the analysis of one story. */
  g_autofree char *learnt = g_steal_pointer (&record->found.category);
  news_analyse (filer->analyser, record);
  if (record->category == NULL && learnt != NULL)
    news_text_replace (&record->found.category, g_steal_pointer (&learnt));
}

static gboolean
apply (NewsFiler *filer, NewsRecord *record, GHashTable *corrections, GError **error)
{
  GHashTableIter each;
  g_hash_table_iter_init (&each, corrections);
  for (gpointer field, value; g_hash_table_iter_next (&each, &field, &value);)
    if (!state_field (filer, record, field, value, error))
      return FALSE;
  if (g_hash_table_contains (corrections, "body"))
    g_clear_pointer (&record->cues, g_bytes_unref);

  news_analyse_again (filer, record);
  overrule_findings (filer, record, corrections);
  return news_spell_record (filer, record, error);
}

gboolean
news_item_correct_record (NewsFiler *filer, gint64 item, NewsRecord **corrected, GError **error)
{
  NewsStore *store = filer->store;
  g_autoptr (GHashTable) corrections = news_item_corrections (store, item);
  g_hash_table_remove (corrections, NEWS_CORRECTION_STARS);
  g_hash_table_remove (corrections, NEWS_CORRECTION_RELEASED);

  g_autoptr (NewsRecord) record = NULL;
  g_auto (NewsEntry) entry = { 0 };
  if (g_hash_table_size (corrections) > 0
      && !(news_entry_load_any (store, item, &entry, error)
           && (record = news_version_load (store, entry.version, error)) != NULL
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
  return news_item_correct_record (filer, item, &corrected, error)
         && news_item_refresh (filer->store, item, error)
         && news_item_index (filer->store, item, error);
}
