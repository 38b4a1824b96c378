/* What a report can be broken down by. */
#pragma once

#include "catalogue/tags.h"

typedef struct
{
  const char *name;
  const char *chinese;
  NewsFacet facet; /* NONE for events */
  guint level;     /* of a facet with levels, from 1 */
  const char *key; /* in a query */
} NewsDimension;

#define NEWS_CITY_LEVEL 3

/* Those of each facet, then the event, up to one with no name. */
const NewsDimension *news_dimensions (void);

/* Fills the table that the SQL views read. */
void news_dimensions_install (NewsStore *store);

/* Returns: (transfer full): a tag as a report shows it. */
char *news_tag_label (NewsStore *store, NewsFacet facet, gint64 tag, const char *key);

const NewsDimension *news_dimension_find (const char *name);

/* Reads "month,source" into @found, which has room for NEWS_REPORT_MAX_DIMENSIONS. */
gboolean news_dimensions_parse (const char *text, const NewsDimension **found, guint *count,
                                GError **error);

/* Whether a tag of the dimension's facet is one of its values. "undated" is none. */
gboolean news_dimension_has (NewsStore *store, const NewsDimension *dimension, const char *key);

/* Whether two keys of a facet with levels are equal, or one lies below the other. */
gboolean news_keys_are_in_line (const char *a, const char *b);
