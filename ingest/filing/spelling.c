/* How names become tags: the key under which a typed name is filed, and the ways in which a tag
 * is written. Analysis knows both for some facets; any other value is its own key and spelling. */
#include "catalogue/name-rules.h"
#include "db/db.h"
#include "ingest/analyse/category.h"
#include "ingest/filing/filer-private.h"

/* Only the first level of a category has standard labels. */
static NewsSpellings *
spell_category (NewsNames *names G_GNUC_UNUSED, const char *key)
{
  return strchr (key, '/') == NULL ? news_category_spellings (key) : NULL;
}

static const struct
{
  NewsSpellings *(*spell) (NewsNames *names, const char *key);
  char *(*key_of) (NewsNames *names, const char *name);
} vocabularies[NEWS_N_FACETS] = {
  [NEWS_FACET_PERSON] = { news_names_spell_person, news_names_person_key },
  [NEWS_FACET_PLACE] = { news_names_spell_place, news_names_place_key },
  [NEWS_FACET_ORGANISATION] = { news_names_spell_organisation, news_names_organisation_key },
  [NEWS_FACET_CATEGORY] = { spell_category },
};

char *
news_key_of_name (NewsFiler *filer, NewsFacet facet, const char *name)
{
  return vocabularies[facet].key_of != NULL ? vocabularies[facet].key_of (filer->names, name)
                                            : g_strdup (name);
}

static const char *
last_level (const char *key)
{
  return strchr (key, '/') != NULL ? strrchr (key, '/') + 1 : key;
}

static void
spell (NewsFiler *filer, NewsFacet facet, const char *key)
{
  g_autoptr (NewsSpellings) spellings = vocabularies[facet].spell (filer->names, key);
  if (spellings == NULL)
    return;
  g_autofree char *ruled = news_name_ruled (filer->store, facet, key, 0);
  news_tag_spell (filer->store, facet, key, spellings);
  gboolean has_moved = news_facet_is (facet, NEWS_LEVELS) && ruled != NULL
                       && !g_str_equal (ruled, key)
                       && g_str_equal (last_level (ruled), last_level (key));
  if (has_moved)
    news_tag_spell (filer->store, facet, ruled, spellings);
}

static void
spell_if_new (NewsFiler *filer, NewsFacet facet, const char *key)
{
  if (news_tag_find (filer->store, facet, key) != 0)
    return;
  const char *slash = news_facet_is (facet, NEWS_LEVELS) ? strrchr (key, '/') : NULL;
  g_autofree char *upper = slash != NULL ? g_strndup (key, slash - key) : NULL;
  if (upper != NULL)
    spell_if_new (filer, facet, upper);
  spell (filer, facet, key);
}

static void
spell_branch (NewsFiler *filer, const NewsTag *tag)
{
  g_autoptr (GPtrArray) below =
      news_tags_list (filer->store, tag->facet, tag->tag, NULL, 0, 0, NULL);
  spell (filer, tag->facet, tag->key);
  for (guint i = 0; below != NULL && i < below->len; i++)
    spell_branch (filer, below->pdata[i]);
}

void
news_spell_moved (NewsFiler *filer, const NewsTag *tag, const char *target)
{
  if (vocabularies[tag->facet].spell == NULL)
    return;
  spell_if_new (filer, tag->facet, target);
  spell_branch (filer, tag);
}

void
news_spell_record (NewsFiler *filer, const NewsRecord *record)
{
  NEWS_EACH_FIELD (field, 0)
    {
      g_autoptr (GPtrArray) keys =
          vocabularies[field->facet].spell != NULL ? news_field_values (field, record) : NULL;
      for (guint i = 0; keys != NULL && i < keys->len; i++)
        spell_if_new (filer, field->facet, keys->pdata[i]);
    }
}

void
news_spell_again (NewsFiler *filer)
{
  news_tags_reset_spellings (filer->store);
  for (NewsFacet facet = 1; facet < NEWS_N_FACETS; facet++)
    {
      if (vocabularies[facet].spell == NULL)
        continue;
      g_autoptr (GPtrArray) keys =
          news_db_texts (filer->store, "SELECT key FROM tags WHERE facet = ?1 ORDER BY tag", facet);
      for (guint i = 0; i < keys->len; i++)
        spell (filer, facet, keys->pdata[i]);
    }
}
