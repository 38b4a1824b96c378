/* Pages saved by the SingleFile browser extension. */
#pragma once

#include "ingest/read/reader.h"

/* Its self-extracting form: a zip file inside a page that holds only the unpacking script. */
gboolean page_is_self_extracting (GBytes *bytes);

/* Returns: (transfer full): the page inside, which is UTF-8. */
GBytes *page_extract (const NewsInput *input, GError **error);

/* Returns: (transfer full) (nullable): the address in the comment that SingleFile or a browser's
 * "Save page as" puts at the top. */
char *page_find_saved_address (const char *html, gsize size);
