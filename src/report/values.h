/* An item's values under each dimension, as reports show them. For exports. */
#pragma once

#include "db/store.h"

/* Both texts are borrowed. */
typedef void (*NewsValueVisit) (const char *dimension, const char *value, gpointer data);

/* Visits a tag once for each dimension that it is a value of: Beijing is a region and a city. */
gboolean news_tag_values (NewsStore *store, gint64 number, NewsValueVisit visit, gpointer data,
                          GError **error);

typedef struct
{
  gint64 tag;
  char *day; /* "2024-03-02" or "undated" */
} NewsDayTag;

/* Returns: (transfer full): the NewsDayTags that have a visible item. */
GArray *news_day_tags (NewsStore *store, GError **error);

/* Returns: (transfer full) (nullable): what tells this entry of the history from one of the same
 * number in a store that was restored from a backup and went another way. */
char *news_history_mark (NewsStore *store, gint64 change);
