/* The world's places, by number; 0 is none. */
#pragma once

#include "base/spellings.h"
#include "ingest/analyse/names/tables.h"

guint32 news_place_country (guint32 place);
gboolean news_place_lies_in (guint32 place, guint32 wider);

/* The city at a position; in open country its region or country; 0 far from any. Reads every place
 * and border.
 */
guint32 news_place_at (double latitude, double longitude);

/* Returns: (transfer full): the key for "重庆", "China/Chongqing", "Paris, France" or 四川省成都市.
 * Levels that the gazetteer lacks are kept as typed. */
char *news_place_parse (const char *name);

/* Whether @key is a continent, sea or the like, which has no place among the countries. */
gboolean news_place_is_area (const char *key);

NewsSpellings *news_place_spell (const char *key);
