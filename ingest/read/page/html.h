#pragma once

#include "ingest/read/reader.h"

/* Returns: (transfer full): the article in the HTML page that @input holds. */
NewsRecord *news_page_to_record (const NewsInput *input, GError **error);
