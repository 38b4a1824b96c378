/* HTML that is all content, such as a feed entry's or a mail's, as plain text. */
#pragma once

#include <glib.h>

/* Keeps paragraphs, lines and table cells apart, and drops what is hidden. @html is UTF-8.
 * Returns: (transfer full) (nullable): NULL for NULL, for no text, and past the limits on pages. */
char *news_html_to_text (const char *html);

/* Whether @text, which may be either, is HTML and not plain text that happens to hold a "<". */
gboolean news_looks_like_html (const char *text);
