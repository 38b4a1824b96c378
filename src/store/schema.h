/* The catalogue's tables and its format version. For store.c. */
#pragma once

#include "store/store.h"

gboolean news_schema_is_current (NewsStore *store);

/* Sets what SQLite takes only on an empty file and outside a transaction. */
void news_schema_prepare_file (NewsStore *store);

/* Makes the tables of a new store, and refuses a file of another format. */
gboolean news_schema_install (NewsStore *store, GError **error);
