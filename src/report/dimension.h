/* The dimensions that a report asks for, and the tags that are their values. */
#pragma once

#include "base/dimensions.h"
#include "catalogue/tags.h"

/* Returns: (transfer full): a tag as a report shows it. */
char *news_tag_label (NewsStore *store, NewsFacet facet, gint64 tag, const char *key);

/* Reports alone have these, since no tag is their value: the week, and the dimensions of the byline
 * and of the rows' own columns, which have this for their facet. */
extern const NewsDimension news_dimension_week;
#define NEWS_FACET_OF_FIELD NEWS_N_FACETS

/* Reads "month,source" into @found. That and @room, in which it makes the dimensions of the rows'
 * own columns, hold NEWS_REPORT_MAX_DIMENSIONS. Their names go to @texts. */
gboolean news_dimensions_parse (const char *text, const NewsDimension **found, guint *count,
                                NewsDimension *room, GStringChunk *texts, GError **error);

/* Whether a tag of the dimension's facet is one of its values. "undated" is none. */
gboolean news_dimension_has (NewsStore *store, const NewsDimension *dimension, const char *key);

/* Whether two keys of a facet with levels are equal, or one lies below the other. */
gboolean news_keys_are_in_line (const char *a, const char *b);
