#include "base/dimensions.h"

static gpointer
list_dimensions (gpointer unused G_GNUC_UNUSED)
{
  static NewsDimension all[NEWS_N_FACETS * NEWS_MAX_NAMED_LEVELS];
  NewsDimension *next = all;
  for (NewsFacet facet = 1; facet < NEWS_N_FACETS; facet++)
    {
      const NewsFieldInfo *field = news_facet (facet);
      const char *key = news_facet_key (facet);
      if (field->levels[0].english == NULL)
        *next++ = (NewsDimension){ field->noun, field->chinese, facet,
                                   news_facet_is (facet, NEWS_LEVELS), key };
      for (guint i = 0; i < NEWS_MAX_NAMED_LEVELS && field->levels[i].english != NULL; i++)
        *next++ = (NewsDimension){ field->levels[i].english, field->levels[i].chinese, facet, i + 1,
                                   key };
    }
  *next++ = (NewsDimension){ "event", "事件", NEWS_FACET_NONE, 0, "connector" };
  *next = (NewsDimension){ "story", "专题", NEWS_FACET_NONE, NEWS_STORY_LEVEL, "story" };
  return all;
}

const NewsDimension *
news_dimensions (void)
{
  static GOnce once = G_ONCE_INIT;
  return g_once (&once, list_dimensions, NULL);
}

const NewsDimension *
news_dimension_find (const char *name)
{
  /* A facet's keys in a query name its widest dimension, but those of the date name the day. */
  if (news_is_among (name, news_facet (NEWS_FACET_DATE)->keys))
    name = "day";
  for (const NewsDimension *each = news_dimensions (); each->name != NULL; each++)
    if (g_str_equal (name, each->name) || g_str_equal (name, each->chinese)
        || news_is_among (name, news_facet (each->facet)->keys))
      return each;
  return NULL;
}
