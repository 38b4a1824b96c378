#include "ingest/analyse/category.h"
#include "ingest/filing/filer-private.h"
#include "upkeep/rebuild.h"

static gboolean
spell (NewsFiler *filer, NewsFacet facet, const char *key, GError **error)
{
  g_autoptr (NewsSpellings) spellings =
      facet == NEWS_FACET_PLACE    ? news_names_spell_place (filer->names, key)
      : facet == NEWS_FACET_PERSON ? news_names_spell_person (filer->names, key)
                                   : news_category_spellings (key);
  return spellings == NULL || news_tag_spell (filer->store, facet, key, spellings, error);
}

static gboolean
spell_if_new (NewsFiler *filer, NewsFacet facet, const char *key, GError **error)
{
  if (news_tag_find (filer->store, facet, key) != 0)
    return TRUE;
  const char *slash = facet == NEWS_FACET_PLACE ? strrchr (key, '/') : NULL;
  g_autofree char *upper = slash != NULL ? g_strndup (key, slash - key) : NULL;
  return (upper == NULL || spell_if_new (filer, facet, upper, error))
         && spell (filer, facet, key, error);
}

static gboolean
spell_each (NewsFiler *filer, NewsFacet facet, const GPtrArray *keys, GError **error)
{
  for (guint i = 0; keys != NULL && i < keys->len; i++)
    if (!spell_if_new (filer, facet, keys->pdata[i], error))
      return FALSE;
  return TRUE;
}

/* Only the first level of a category has standard labels. */
static gboolean
spell_category (NewsFiler *filer, const char *category, GError **error)
{
  g_autofree char *key = category != NULL ? g_strndup (category, strcspn (category, "/")) : NULL;
  return key == NULL || spell_if_new (filer, NEWS_FACET_CATEGORY, key, error);
}

gboolean
news_spell_record (NewsFiler *filer, const NewsRecord *record, GError **error)
{
  return spell_each (filer, NEWS_FACET_PERSON, record->found.people, error)
         && spell_each (filer, NEWS_FACET_PLACE, record->found.places, error)
         && spell_category (filer, record->found.category, error);
}

gboolean
news_spell_again (NewsFiler *filer, GError **error)
{
  static const NewsFacet facets[] = { NEWS_FACET_PERSON, NEWS_FACET_PLACE, NEWS_FACET_CATEGORY };
  news_tags_reset_spellings (filer->store);
  for (gsize i = 0; i < G_N_ELEMENTS (facets); i++)
    {
      g_autoptr (GPtrArray) keys = news_tag_keys (filer->store, facets[i]);
      for (guint at = 0; at < keys->len; at++)
        if ((facets[i] != NEWS_FACET_CATEGORY || strchr (keys->pdata[at], '/') == NULL)
            && !spell (filer, facets[i], keys->pdata[at], error))
          return FALSE;
    }
  return TRUE;
}
