/* Names in the other language: `Gaza` also finds 加沙, and 加沙 finds "Gaza". The names known are
 * the people, places and organisations under which the store has filed a visible item. */
#pragma once

#include "query/node.h"

/* Returns: (transfer full): for each bare word of @query that is such a name, or part of one that
 * is written as several words, a GPtrArray of NewsPatterns. Faults stick to the store's handle. */
GHashTable *news_query_translations (NewsStore *store, const NewsQuery *query);

/* The same for marking a text: a `person:` or `org:` has its name's spellings in both languages. */
GHashTable *news_query_spellings (NewsStore *store, const NewsQuery *query);
