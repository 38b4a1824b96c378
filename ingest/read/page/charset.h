#pragma once

#include "ingest/read/reader.h"

/* Returns: (transfer full) (nullable): the first "charset=NAME" in a header or a page's markup. */
char *page_find_charset (const char *text, gsize size);

/* Returns: (transfer full): a page as UTF-8. What its server declared wins over its own markup. */
char *page_decode (const NewsInput *input, GError **error);
