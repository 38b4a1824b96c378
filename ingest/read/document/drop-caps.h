/* A drop cap is a paragraph's first letter, set large beside its first lines. */
#pragma once

#include "ingest/read/document/layout.h"

/* Puts each back at the start of its paragraph, and leaves its own line with a NULL text. @words
 * are the document's, in lower case. */
void news_lines_join_drop_caps (GArray *lines, GHashTable *words);
