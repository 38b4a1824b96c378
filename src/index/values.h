/* The values of the fields that queries can name and that are no facets, such as the URL.
 *
 * Nearly every item has values of its own, so tags would cost filing several random writes each.
 * Here they are appended in the order of the items, and a search reads them all. */
#pragma once

#include "base/fields.h"
#include "db/set.h"
#include "db/store.h"

/* The items, hidden ones too, of which any version has @folded in its @field: as whole words, or
 * for the id as all of it. */
NewsSet *news_values_find (NewsStore *store, NewsField field, const char *folded, GError **error);
