/* Page furniture: what a page asks its reader to do, such as "Share on Facebook". It stays in the
 * text that is shown, and no search finds it. The rule looks at one text alone, so that a text's
 * terms never depend on the store; a change to it needs a reindex. */
#pragma once

#include <glib.h>

/* Returns: (transfer full) (nullable): @text with each byte of its furniture made a space, or NULL
 * if it has none or is NULL. */
char *news_without_furniture (const char *text);

/* Whether any of @text from @start to @end can be furniture. It costs far less than finding that.
 */
gboolean news_may_be_furniture (const char *text, gsize start, gsize end);
