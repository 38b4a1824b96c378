/* A quick pass over HTML before the parser sees it. */
#pragma once

#include <glib.h>

/* Drops scripts, styles and comments, which are most of a page's bytes, and adds each JSON-LD
 * script to @data. Fails with NEWS_ERROR_LIMIT where nesting would make parsing quadratic.
 * Returns: (transfer full) */
GString *page_prune (const char *html, GPtrArray *data, GError **error);
