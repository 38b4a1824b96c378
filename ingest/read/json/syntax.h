/* JSON's syntax, for what jansson does not give: where a value lies in a file, so that a large one
 * need not be loaded and a row keeps its own bytes, and the slips that other programs make. */
#pragma once

#include "base/json.h"

typedef struct
{
  const char *start;
  const char *end;
} JsonSpan;

/* Past space, commas, colons, comments, Markdown's fences and byte-order marks. */
const char *news_json_skip_gap (const char *at, const char *end);

/* Past the value at @at, by its quotes and brackets alone. NULL if @end comes first. */
const char *news_json_skip_value (const char *at, const char *end);

/* Takes the next value, or the next key, from the front of @rest. Stops at a closing bracket.
 * A value that is never closed is all that is left. */
gboolean news_json_next (JsonSpan *rest, JsonSpan *value);

/* Also takes NaN, comments, trailing commas, line breaks in strings, halves of surrogate pairs and
 * integers of any length. Returns: (transfer full) (nullable) */
json_t *news_json_load (JsonSpan span, json_error_t *fault);

gint64 news_count_lines (const char *start, const char *end);
