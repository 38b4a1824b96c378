/* The values of the fields that queries can name and that are no facets, such as the URL.
 *
 * Nearly every item has values of its own, so tags would cost filing several random writes each.
 * Here they are appended in the order of the items, and the word index has a hash of each of their
 * words, which leads to the few that a search must read. */
#pragma once

#include "base/fields.h"
#include "base/tokens.h"
#include "db/set.h"
#include "db/store.h"

/* Those of @among of which any version has @folded in its @field: as whole words, or as
 * all of it for the id and after a "=". "*" is any value. For an extra column, @folded begins with
 * its key and a tab. Faults stick to the store's handle. */
NewsSet *news_values_find (NewsStore *store, NewsField field, const char *folded,
                           const NewsSet *among);

/* Returns: (transfer full): NewsTerms that the word index has for each such item; maybe none. */
GArray *news_value_terms (NewsField field, const char *folded);

/* Returns: (transfer full): a value as the index holds it. */
char *news_value_fold (const char *value);

/* Adds the keys of the extra columns that any version of @item has to the set @keys, which owns
 * them. */
void news_values_gather_extra_keys (NewsStore *store, gint64 item, GHashTable *keys);
