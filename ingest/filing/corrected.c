/* A corrected story is the shown version with the user's values stated in it, analysed again.
 * So a corrected body gets its own abstract, and corrections outlive revisions and `reindex`. */

#include "base/text.h"
#include "ingest/filing/desk.h"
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
  { "title", G_STRUCT_OFFSET (NewsStory, title) },
  { "abstract", G_STRUCT_OFFSET (NewsStory, abstract) },
  { "body", G_STRUCT_OFFSET (NewsStory, body) },
  { "comments", G_STRUCT_OFFSET (NewsStory, comments) },
  { "byline", G_STRUCT_OFFSET (NewsStory, byline) },
  { "source", G_STRUCT_OFFSET (NewsStory, source) },
  { "url", G_STRUCT_OFFSET (NewsStory, url) },
  { "language", G_STRUCT_OFFSET (NewsStory, language) },
  { "category", G_STRUCT_OFFSET (NewsStory, category) },
};

static gboolean
state_field (NewsFiler *filer, NewsStory *story, const char *field, const char *value,
             GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    if (g_str_equal (field, texts[i].field))
      {
        gboolean has_paragraphs = g_str_equal (field, "body") || g_str_equal (field, "comments");
        news_text_replace (G_STRUCT_MEMBER_P (story, texts[i].offset),
                           means_nothing (value) ? NULL
                           : has_paragraphs      ? news_text_tidy_body (value)
                                                 : news_text_tidy_line (value));
        return TRUE;
      }
  if (g_str_equal (field, "people"))
    g_clear_pointer (&story->people, g_ptr_array_unref);
  if (g_str_equal (field, "places"))
    g_clear_pointer (&story->places, g_ptr_array_unref);
  if (g_str_equal (field, "date"))
    story->date = (NewsDate){ 0 };
  return means_nothing (value)
         || news_fields_set (story, field, value, news_store_settings (filer->store), error);
}

gboolean
news_correction_check (NewsFiler *filer, const char *field, const char *value, GError **error)
{
  g_autoptr (NewsStory) trial = news_story_new (NEWS_TYPE_TEXT);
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
overrule_findings (NewsFiler *filer, NewsStory *story, GHashTable *corrections)
{
  if (g_hash_table_contains (corrections, "people"))
    file_only_under (filer, story->people, news_names_person_key, &story->found.people);
  if (g_hash_table_contains (corrections, "places"))
    file_only_under (filer, story->places, news_names_place_key, &story->found.places);
  if (g_hash_table_contains (corrections, "language"))
    news_text_replace (&story->found.language,
                       story->language != NULL ? g_ascii_strdown (story->language, -1) : NULL);
  if (g_hash_table_contains (corrections, "category") && story->category == NULL)
    g_clear_pointer (&story->found.category, g_free);
  if (g_hash_table_contains (corrections, "date"))
    {
      story->found.date = story->date;
      news_text_replace (&story->found.date_from, g_strdup (NEWS_DATE_FROM_USER));
    }
}

void
news_analyse_again (NewsFiler *filer, NewsStory *story)
{
  /* The category that the store had learnt for it is beyond the analysis of one story. */
  g_autofree char *learnt = g_steal_pointer (&story->found.category);
  news_analyse (filer->analyser, story);
  if (story->category == NULL && learnt != NULL)
    news_text_replace (&story->found.category, g_steal_pointer (&learnt));
}

static gboolean
apply (NewsFiler *filer, NewsStory *story, GHashTable *corrections, GError **error)
{
  GHashTableIter each;
  g_hash_table_iter_init (&each, corrections);
  for (gpointer field, value; g_hash_table_iter_next (&each, &field, &value);)
    if (!state_field (filer, story, field, value, error))
      return FALSE;
  if (g_hash_table_contains (corrections, "body"))
    g_clear_pointer (&story->cues, g_bytes_unref);

  news_analyse_again (filer, story);
  overrule_findings (filer, story, corrections);
  return news_spell_story (filer, story, error);
}

gboolean
news_item_correct_story (NewsFiler *filer, gint64 item, NewsStory **corrected, GError **error)
{
  NewsStore *store = filer->store;
  g_autoptr (GHashTable) corrections = news_item_corrections (store, item);
  g_hash_table_remove (corrections, NEWS_CORRECTION_STARS);
  g_hash_table_remove (corrections, NEWS_CORRECTION_RELEASED);

  g_autoptr (NewsStory) story = NULL;
  g_auto (NewsEntry) entry = { 0 };
  if (g_hash_table_size (corrections) > 0
      && !(news_entry_load_any (store, item, &entry, error)
           && (story = news_version_load (store, entry.version, error)) != NULL
           && apply (filer, story, corrections, error)))
    return FALSE;
  news_item_set_corrected_story (store, item, story);
  *corrected = g_steal_pointer (&story);
  return TRUE;
}

gboolean
news_item_rebuild (NewsFiler *filer, gint64 item, GError **error)
{
  g_autoptr (NewsStory) corrected = NULL;
  return news_item_correct_story (filer, item, &corrected, error)
         && news_item_refresh (filer->store, item, error)
         && news_item_index (filer->store, item, error);
}
