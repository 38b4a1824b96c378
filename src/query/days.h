/* Ranges as a query writes them, and the items in a range of days. */
#pragma once

#include "query/node.h"

/* Reads one value into the first and last number that it covers. */
typedef gboolean (*NewsValueFunc) (const char *text, int *first, int *last);

/* Reads "A", "A..B", "A..", "..B", "A+", ">A", ">=A", "<B" or "<=B". An open end is left as it was.
 * A range that runs backwards fails. */
gboolean news_range_parse (const char *text, NewsValueFunc parse_value, int *first, int *last);

/* @text is folded. */
gboolean news_days_parse (const char *text, NewsDays *days);

/* Gives @days as yyyymmdd, counting from today if they are relative. */
NewsDays news_days_resolve (NewsDays days);

/* The days of a date tag. */
NewsDays news_days_of_tag (const NewsTag *tag);

/* Returns: (transfer full): the NewsTags of the years, months or days under @parent, latest first
 * and "undated" last. */
GPtrArray *news_date_tags (NewsStore *store, gint64 parent, GError **error);

NewsSet *news_days_items (NewsStore *store, NewsDays days, GError **error);
