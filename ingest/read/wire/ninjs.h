/* ninjs 1 to 3, the IPTC's news in JSON. Lists of it arrive in every shape that other JSON rows
 * do, so the JSON reader finds those objects and hands them over. */
#pragma once

#include "base/json.h"
#include "ingest/read/reader.h"

gboolean news_ninjs_accepts (json_t *object);

/* Adds the story, and those that it carries whole. @original is NULL for the whole input. */
gboolean news_ninjs_add (json_t *object, GBytes *original, gint64 line, const NewsInput *input,
                         NewsSink *sink, GError **error);

/* Returns: (transfer full) (nullable): the story of a JSON row that is ninjs, with no associations.
 */
NewsRecord *news_ninjs_read_row (GBytes *row, NewsSettings *settings);
