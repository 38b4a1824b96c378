/* What a user or an export says about a story, as keys and values: JSON members, header lines,
 * front matter, columns. Keys are English or Chinese; their case, spaces, "_" and "-" are ignored.
 */
#pragma once

#include "base/fields.h"
#include "base/settings.h"

NewsField news_field_find (const char *key);

/* Sets the field that @key names; other keys and empty values change nothing. A field's own name
 * ("body") wins over a synonym ("text"), in any order. Lists are added to, and split
 * at commas and semicolons. Fails with NEWS_ERROR_INVALID for a bad date or number of stars. */
gboolean news_fields_set (NewsRecord *record, const char *key, const char *value,
                          NewsSettings *settings, GError **error);

/* The same, but a bad value becomes one of the story's notes. */
void news_fields_offer (NewsRecord *record, const char *key, const char *value,
                        NewsSettings *settings);

/* Adds the names in @value, split as for a list field, to a list that is made on first use. */
void news_fields_split (GPtrArray **names, const char *value);

/* Whether a record states any field but its body. */
gboolean news_fields_any_stated (const NewsRecord *record);
