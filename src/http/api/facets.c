/* How the matches of a query divide by date, place, person and the rest. */
#include "catalogue/facets.h"
#include "http/api/selection.h"
#include "http/routes.h"

#define USUAL_TOP 10
#define USUAL_LIST 200
#define MAX_TAGS 5000

/* Each is also the query's key for it. */
static const char *const names[] = { "place", "person", "source", "category",
                                     "type",  "stars",  "lang",   NULL };
static const NewsFacet facets[] = { NEWS_FACET_PLACE,    NEWS_FACET_PERSON, NEWS_FACET_SOURCE,
                                    NEWS_FACET_CATEGORY, NEWS_FACET_TYPE,   NEWS_FACET_STARS,
                                    NEWS_FACET_LANGUAGE };

/* Takes @tags, which may be NULL. */
static json_t *
tags_json (GPtrArray *tags)
{
  g_autoptr (GPtrArray) taken = tags;
  json_t *list = taken != NULL ? json_array () : NULL;
  for (guint i = 0; taken != NULL && i < taken->len; i++)
    {
      const NewsTag *tag = taken->pdata[i];
      g_autofree char *key = g_strdup (tag->key);
      if (tag->facet == NEWS_FACET_DATE)
        g_strdelimit (key, "/", '-');
      json_array_append_new (list, json_pack ("{so so sI}", "key", news_json_text (key), "name",
                                              news_json_text (tag->name), "count",
                                              (json_int_t) tag->count));
    }
  return list;
}

static NewsSet *
read_items (NewsWebRequest *request, guint *limit, GError **error)
{
  g_auto (NewsSelection) selection = { 0 };
  return news_request_number (request, "limit", 1, MAX_TAGS, limit, error)
                 && news_selection_read (&selection, request, error)
             ? news_selection_items (&selection, request->store, error)
             : NULL;
}

gboolean
news_get_facets (NewsWebRequest *request, GError **error)
{
  guint limit = USUAL_TOP;
  g_autoptr (NewsSet) items = read_items (request, &limit, error);
  json_t *dates =
      items != NULL ? tags_json (news_facet_periods (request->store, items, error)) : NULL;
  if (dates == NULL)
    return FALSE;
  g_autoptr (json_t) answer = json_pack (
      "{sI so}", "total", (json_int_t) roaring_bitmap_get_cardinality (items), "date", dates);
  for (gsize i = 0; i < G_N_ELEMENTS (facets); i++)
    {
      json_t *top = tags_json (news_facet_top (request->store, facets[i], 0, items, limit, error));
      if (top == NULL)
        return FALSE;
      json_object_set_new (answer, names[i], top);
    }
  return news_reply_json (request, g_steal_pointer (&answer));
}

gboolean
news_get_tags (NewsWebRequest *request, GError **error)
{
  guint chosen, limit = USUAL_LIST;
  g_autoptr (NewsSet) items = news_choose ("The facet", request->values[0], names, &chosen, error)
                                  ? read_items (request, &limit, error)
                                  : NULL;
  if (items == NULL)
    return FALSE;
  const char *under = news_request_text (request, "under");
  gint64 parent = under != NULL ? news_tag_find (request->store, facets[chosen], under) : 0;
  if (under != NULL && parent == 0)
    return news_reply_list (request, "values", json_array ());
  return news_reply_list (
      request, "values",
      tags_json (news_facet_top (request->store, facets[chosen], parent, items, limit, error)));
}
