/* Which organisation a name stands for, and which ones a text is about. */
#pragma once

#include "base/spellings.h"
#include "ingest/analyse/names/mentions.h"

/* Returns: (transfer full): the key of a listed organisation, by any of its names or tickers, or
 * else the name as it is spelt. */
char *news_organisation_key (const char *name);
NewsSpellings *news_organisation_spell (const char *key);

/* Adds the keys of the main organisations to *@keys, and gives them to their mentions.
 * @countries: the item's, ending with NULL, which tell whose "Senate" is meant.
 * @source: (nullable): the publisher, which is no subject of its own reports. */
void news_choose_organisations (const NewsMentions *mentions, const char *const *countries,
                                const char *source, GPtrArray **keys);
