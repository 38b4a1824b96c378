/* The columns of an input row that are no field of ours.
 *
 * A record keeps each as one text: its name as the file wrote it, a tab, and its value. Queries,
 * reports and tables know a column by its key, so that "Page No" and "page-no" are one column. */
#pragma once

#include "base/json.h"
#include "base/record.h"

#define NEWS_EXTRA_PREFIX "extra."

/* Passes over a blank name or value. What is past a limit is left out, with a note. */
void news_extra_add (NewsRecord *record, const char *name, const char *value);

/* Whether @text has the form of a key. */
gboolean news_extra_is_key (const char *text);

/* Returns: (transfer full): "extra.page_no" for "Page No" and for "extra.Page-No". */
char *news_extra_key (const char *name);

/* Return: (transfer full): the values by name, and by key. Those of one column are joined. */
json_t *news_extra_by_name (const NewsRecord *record);
json_t *news_extra_by_key (const NewsRecord *record);
