/* The JSON of tools whose keys do not mean what they usually do. */
#pragma once

#include "base/json.h"

/* Returns: (transfer full) (nullable): what @object states, under our own keys, if such a tool
 * wrote it. */
json_t *news_json_translate (json_t *object);

/* Returns: (transfer full) (nullable): what to store as the original of @object, if its tool also
 * writes the cookies, headers and signed addresses with which it downloaded. */
GBytes *news_json_without_secrets (json_t *object);

/* Whether the text of an object may be one that has lists of other things than stories. */
gboolean news_json_may_describe_download (const char *text, gsize length);
