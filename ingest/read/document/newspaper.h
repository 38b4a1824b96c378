/* Puts the lines of a newspaper page in the order of its stories. */
#pragma once

#include "ingest/read/document/layout.h"

/* Whether the NewsLines from @first on have type as large as a headline's. */
gboolean news_lines_have_headline (const GArray *lines, guint first);

/* @page has the lines of one page, none of which crosses a column's edge. If they are several
 * stories in columns, moves them to @lines story by story, each headline as one line. */
gboolean news_lines_take_stories (GArray *lines, GArray *page);
