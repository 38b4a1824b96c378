/* The keys of the query language, and the values that each takes. */
#pragma once

#include "query/node.h"

/* The key with this folded name, in either language, or NULL. */
const NewsKey *news_key_find (const char *folded);

/* Returns: (transfer full): the name of a key that is the fewest @edits from this folded one. */
char *news_key_nearest (const char *folded, guint *edits);

/* The kind of node that its values make. */
NewsQueryNodeKind news_key_kind (const NewsKey *key);

/* A wrong value is NEWS_ERROR_USAGE. @name is the key as it was typed. */
NewsQueryNode *news_key_parse (const NewsKey *key, const char *name, const char *value,
                               GError **error);
