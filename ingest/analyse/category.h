/* Categories from one story alone: its source's label or desk, else its address and its words.
 * scripts/data/make-categories.py gives the words their weights. */
#pragma once

#include "base/record.h"
#include "base/spellings.h"
#include "ingest/analyse/wording.h"

/* Returns: (transfer full) (nullable): the key under which a label is filed. A known first level,
 * in either language, becomes its standard key: "Sport > Tennis" is "sports/tennis". Any other
 * label stays, and one that tells nothing ("Uncategorized") gives NULL. */
char *news_category_from_label (const char *label);

/* Returns: (transfer full) (nullable): the labels of a standard key, as `others`. */
NewsSpellings *news_category_spellings (const char *key);

/* Sets found.category, which stays NULL if nothing suggests one. Returns how sure it is, 0 to 1. */
float news_category_find (NewsRecord *record, const NewsWording *wording);
