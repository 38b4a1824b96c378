/* Ranges as a query writes them, and the tags of dates. */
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

typedef struct
{
  gint64 tag;
  NewsDays days;
} NewsDateTag;

/* Returns: (transfer full): the NewsDateTags of the years, months or days under @parent, latest
 * first and "undated" last. Some may have no items. */
GArray *news_date_tags (NewsStore *store, gint64 parent);
