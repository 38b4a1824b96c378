/* How a set of items divides among tags, for narrowing a search. */
#pragma once

#include "catalogue/tags.h"

/* Returns: (transfer full): for each facet from @first to @last in turn, the @limit NewsTags under
 * @parent that hold the most of @within, largest first. It reads only the sets of tags that are
 * large enough to be among them. */
GPtrArray *news_facets_top (NewsStore *store, NewsFacet first, NewsFacet last, gint64 parent,
                            const NewsSet *within, guint limit, GError **error);

/* Returns: (transfer full): the NewsTags of the years, months or days that hold any of @within,
 * oldest first: the finest of those levels at which its dates span at most 144. */
GPtrArray *news_facet_periods (NewsStore *store, const NewsSet *within, GError **error);
