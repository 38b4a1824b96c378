#pragma once

#include <glib.h>

/* Returns: (transfer full) (nullable): the first "charset=NAME" in a header or a page's markup. */
char *page_find_charset (const char *text, gsize size);
