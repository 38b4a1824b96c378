/* How names become tags: the key under which a typed name is filed, and the ways in which a tag
 * is written. Analysis knows both for some facets; any other value is its own key and spelling. */
#include "ingest/analyse/category.h"
#include "ingest/filing/filer-private.h"
#include "upkeep/rebuild.h"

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

static gboolean
spell (NewsFiler *filer, NewsFacet facet, const char *key, GError **error)
{
  g_autoptr (NewsSpellings) spellings = vocabularies[facet].spell (filer->names, key);
  return spellings == NULL || news_tag_spell (filer->store, facet, key, spellings, error);
}

static gboolean
spell_if_new (NewsFiler *filer, NewsFacet facet, const char *key, GError **error)
{
  if (news_tag_find (filer->store, facet, key) != 0)
    return TRUE;
  const char *slash = news_facet_is (facet, NEWS_LEVELS) ? strrchr (key, '/') : NULL;
  g_autofree char *upper = slash != NULL ? g_strndup (key, slash - key) : NULL;
  return (upper == NULL || spell_if_new (filer, facet, upper, error))
         && spell (filer, facet, key, error);
}

gboolean
news_spell_record (NewsFiler *filer, const NewsRecord *record, GError **error)
{
  NEWS_EACH_FIELD (field, 0)
    {
      g_autoptr (GPtrArray) keys =
          vocabularies[field->facet].spell != NULL ? news_field_values (field, record) : NULL;
      for (guint i = 0; keys != NULL && i < keys->len; i++)
        if (!spell_if_new (filer, field->facet, keys->pdata[i], error))
          return FALSE;
    }
  return TRUE;
}

gboolean
news_spell_again (NewsFiler *filer, GError **error)
{
  news_tags_reset_spellings (filer->store);
  for (NewsFacet facet = 1; facet < NEWS_N_FACETS; facet++)
    {
      g_autoptr (GPtrArray) keys =
          vocabularies[facet].spell != NULL ? news_tag_keys (filer->store, facet) : NULL;
      for (guint i = 0; keys != NULL && i < keys->len; i++)
        if (!spell (filer, facet, keys->pdata[i], error))
          return FALSE;
    }
  return TRUE;
}
