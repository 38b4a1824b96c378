/* The JSON of tools whose keys do not mean what they usually do. */
#pragma once

#include "base/json.h"

/* Returns: (transfer full) (nullable): what @object states, under our own keys, if such a tool
 * wrote it. */
json_t *news_json_translate (json_t *object);

/* Whether the text of an object may be one that has lists of other things than stories. */
gboolean news_json_may_describe_download (const char *text, gsize length);
