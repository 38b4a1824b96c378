/* How names become tags: the key under which a typed name is filed, and the ways in which a tag
 * is written. Analysis knows both for some facets; any other value is its own key and spelling. */
#include "catalogue/name-rules.h"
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

static const char *
last_level (const char *key)
{
  return strchr (key, '/') != NULL ? strrchr (key, '/') + 1 : key;
}

static gboolean
spell (NewsFiler *filer, NewsFacet facet, const char *key, GError **error)
{
  g_autoptr (NewsSpellings) spellings = vocabularies[facet].spell (filer->names, key);
  g_autofree char *ruled = news_name_ruled (filer->store, facet, key, 0);
  gboolean has_moved = news_facet_is (facet, NEWS_LEVELS) && ruled != NULL
                       && !g_str_equal (ruled, key)
                       && g_str_equal (last_level (ruled), last_level (key));
  return spellings == NULL
         || (news_tag_spell (filer->store, facet, key, spellings, error)
             && (!has_moved || news_tag_spell (filer->store, facet, ruled, spellings, error)));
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

static gboolean
spell_branch (NewsFiler *filer, const NewsTag *tag, GError **error)
{
  g_autoptr (GPtrArray) below =
      news_tags_list (filer->store, tag->facet, tag->tag, NULL, 0, 0, error);
  gboolean ok = below != NULL && spell (filer, tag->facet, tag->key, error);
  for (guint i = 0; ok && i < below->len; i++)
    ok = spell_branch (filer, below->pdata[i], error);
  return ok;
}

gboolean
news_spell_moved (NewsFiler *filer, const NewsTag *tag, const char *target, GError **error)
{
  return vocabularies[tag->facet].spell == NULL
         || (spell_if_new (filer, tag->facet, target, error) && spell_branch (filer, tag, error));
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
