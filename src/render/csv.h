/* CSV as RFC 4180 has it, in UTF-8, that a spreadsheet can open safely. */
#pragma once

#include <glib.h>

/* Excel takes a file that does not begin with this for the system's code page. */
#define NEWS_CSV_MARK "\xef\xbb\xbf"

/* What a spreadsheet would run as a formula gets an apostrophe before it, and so does a name that
 * it would turn into a number or a date. */
void news_csv_append_name (GString *out, const char *text);

/* The same for a text that may be meant as a number, and is left so. */
void news_csv_append_value (GString *out, const char *text);

/* Whether a spreadsheet would run a cell that holds @text. */
gboolean news_text_is_formula (const char *text);
