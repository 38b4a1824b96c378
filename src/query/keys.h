/* The keys of the query language, and the values that each takes. */
#pragma once

#include "query/node.h"

typedef struct NewsKey NewsKey;

/* The key with this folded name, in either language, or NULL. */
const NewsKey *news_key_find (const char *folded);

/* Whether the key's value is words, as opposed to a name, a date or a number. */
gboolean news_key_takes_words (const NewsKey *key);

/* Whether its value is running text, spaces and all. */
gboolean news_key_takes_text (const NewsKey *key);

/* A wrong value is NEWS_ERROR_USAGE. @name is the key as it was typed. */
NewsQueryNode *news_key_parse (const NewsKey *key, const char *name, const char *value,
                               GError **error);
