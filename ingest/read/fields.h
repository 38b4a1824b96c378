/* What a user or an export says about a story, as keys and values: JSON members, header lines,
 * front matter, columns. Keys are English or Chinese; their case, spaces, "_" and "-" are ignored.
 */
#pragma once

#include "base/record.h"
#include "base/settings.h"

typedef enum
{
  NEWS_FIELD_NONE,
  NEWS_FIELD_ID,
  NEWS_FIELD_TITLE,
  NEWS_FIELD_BODY,
  NEWS_FIELD_DATE,
  NEWS_FIELD_SOURCE,
  NEWS_FIELD_URL,
  NEWS_FIELD_CATEGORY,
  NEWS_FIELD_PEOPLE,
  NEWS_FIELD_PLACES,
  NEWS_FIELD_EVENT,
  NEWS_FIELD_STARS,
  NEWS_FIELD_ABSTRACT,
  NEWS_FIELD_COMMENTS,
  NEWS_FIELD_BYLINE,
  NEWS_FIELD_LANGUAGE,
} NewsField;

NewsField news_field_find (const char *key);

/* Sets the field that @key names; other keys and empty values change nothing. A field's own name
 * ("body") wins over a synonym ("text"), in any order. People and places are added to, and split
 * at commas and semicolons. Fails with NEWS_ERROR_INVALID for a bad date or number of stars. */
gboolean news_fields_set (NewsRecord *record, const char *key, const char *value,
                          NewsSettings *settings, GError **error);

/* The same, but a bad value becomes one of the story's notes. */
void news_fields_offer (NewsRecord *record, const char *key, const char *value,
                        NewsSettings *settings);
