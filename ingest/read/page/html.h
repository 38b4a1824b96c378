#pragma once

#include "ingest/read/reader.h"

/* Returns: (transfer full): the article in the HTML page that @input holds. */
NewsStory *news_page_to_story (const NewsInput *input, GError **error);
