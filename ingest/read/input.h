/* What only the table of readers needs of input.c. The rest is declared in reader.h. */
#pragma once

#include "ingest/read/reader.h"

/* Returns: (transfer full) (nullable): in lower case, from before any ".gz". */
char *news_input_extension (const NewsInput *input);
