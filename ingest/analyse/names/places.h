/* Which places a text is about. */
#pragma once

#include "ingest/analyse/names/mention.h"

/* Adds the keys of the main places to *@keys. @mentions are in the order of the text; those that
 * start before @body are in the headline, and those before @rest in the lead. */
void news_choose_places (const GArray *mentions, const char *body, const char *rest,
                         GPtrArray **keys);
