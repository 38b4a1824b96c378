/* The field table, and how the matches of a query divide by its facets. */
#include "catalogue/facets.h"
#include "base/dimensions.h"
#include "http/api/narrowing.h"
#include "http/api/selection.h"
#include "http/routes.h"

#define USUAL_TOP 10
#define USUAL_LIST 200
#define MAX_TAGS 5000

/* Dates are answered as periods, not as the largest tags. */
#define FIRST_FACET (NEWS_FACET_DATE + 1)

/* Those of @tags that are of @facet. */
static json_t *
tags_json (const NewsWebRequest *request, const GPtrArray *tags, NewsFacet facet)
{
  json_t *list = json_array ();
  for (guint i = 0; i < tags->len; i++)
    {
      const NewsTag *tag = tags->pdata[i];
      if (tag->facet != facet)
        continue;
      g_autofree char *key = g_strdup (tag->key);
      if (facet == NEWS_FACET_DATE)
        g_strdelimit (key, "/", '-');
      g_autofree char *query = news_query_narrowed (request->selection.query, tag);
      json_array_append_new (list,
                             json_pack ("{so so sI so}", "key", news_json_text (key), "name",
                                        news_json_text (tag->name), "count",
                                        (json_int_t) tag->count, "query", news_json_text (query)));
    }
  return list;
}

static NewsSet *
read_items (NewsWebRequest *request, guint *limit, GError **error)
{
  return news_request_number (request, "limit", 1, MAX_TAGS, limit, error)
             ? news_selection_items (request, error)
             : NULL;
}

gboolean
news_get_facets (NewsWebRequest *request, GError **error)
{
  guint limit = USUAL_TOP;
  g_autoptr (NewsSet) items = read_items (request, &limit, error);
  g_autoptr (GPtrArray) dates =
      items != NULL ? news_facet_periods (request->store, items, error) : NULL;
  g_autoptr (GPtrArray) tags =
      dates != NULL
          ? news_facets_top (request->store, FIRST_FACET, NEWS_N_FACETS - 1, 0, items, limit, error)
          : NULL;
  if (tags == NULL)
    return FALSE;
  json_t *answer =
      json_pack ("{sI so}", "total", (json_int_t) roaring_bitmap_get_cardinality (items), "date",
                 tags_json (request, dates, NEWS_FACET_DATE));
  for (NewsFacet facet = FIRST_FACET; facet < NEWS_N_FACETS; facet++)
    json_object_set_new (answer, news_facet_key (facet), tags_json (request, tags, facet));
  return news_reply_json (request, answer);
}

gboolean
news_get_tags (NewsWebRequest *request, GError **error)
{
  const char *names[NEWS_N_FACETS] = { NULL };
  for (NewsFacet facet = FIRST_FACET; facet < NEWS_N_FACETS; facet++)
    names[facet - FIRST_FACET] = news_facet_key (facet);
  guint chosen, limit = USUAL_LIST;
  g_autoptr (NewsSet) items = news_choose ("The facet", request->values[0], names, &chosen, error)
                                  ? read_items (request, &limit, error)
                                  : NULL;
  if (items == NULL)
    return FALSE;
  NewsFacet facet = FIRST_FACET + chosen;
  const char *under = news_request_text (request, "under");
  gint64 parent = under != NULL ? news_tag_find (request->store, facet, under) : 0;
  if (under != NULL && parent == 0)
    return news_reply_list (request, "values", json_array ());
  g_autoptr (GPtrArray) tags =
      news_facets_top (request->store, facet, facet, parent, items, limit, error);
  return tags != NULL && news_reply_list (request, "values", tags_json (request, tags, facet));
}

static json_t *
label_json (const char *english, const char *chinese)
{
  return json_pack ("{ss ss}", "en", english, "zh", chinese);
}

gboolean
news_get_fields (NewsWebRequest *request, GError **error G_GNUC_UNUSED)
{
  static const char *const kinds[] = { "line", "paragraphs", "list", "date", "number", "columns" };
  json_t *fields = json_array (), *dimensions = json_array ();
  NEWS_EACH_FIELD (field, 0)
    json_array_append_new (
        fields,
        json_pack ("{ss so ss sb sb so}", "name", field->name, "label",
                   label_json (field->english, field->chinese), "kind", kinds[field->kind],
                   "levels", field->flags & NEWS_LEVELS, "correctable",
                   field->flags & NEWS_CORRECTABLE, "facet",
                   news_json_text (field->facet != NEWS_FACET_NONE ? news_facet_key (field->facet)
                                                                   : NULL)));
  for (const NewsDimension *each = news_dimensions (); each->name != NULL; each++)
    {
      g_autofree char *english = g_strdup (each->name);
      *english = g_ascii_toupper (*english);
      json_array_append_new (dimensions, json_pack ("{ss so}", "name", each->name, "label",
                                                    label_json (english, each->chinese)));
    }
  return news_reply_json (request,
                          json_pack ("{so so}", "fields", fields, "dimensions", dimensions));
}
