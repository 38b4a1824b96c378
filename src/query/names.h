/* From the value of place:, person:, source: or category: to its tags. */
#pragma once

#include "query/node.h"

/* Returns: (transfer full): the tags (gint64) that are spelled so, level by level if the value is a
 * path; or, if there is none, those whose name has its words ("Obama", "York"). Faults stick to the
 * store's handle. */
GArray *news_name_tags (NewsStore *store, const NewsQueryNode *node);
