/* The catalogue's tables and its format version.
 *
 * The scripts in schema/ always make the present format. Once a format is released, any change to
 * them, to a record's fields or to the index's blocks needs a migration, and so is a new format.
 * tests/store/test_formats.py opens a store of each, and fails if one ends up with other tables. */
#pragma once

#include "db/store.h"

/* SQL that takes a store to the next format: the first from 1 to 2. A NULL ends the list. */
extern const char *const news_migrations[];

typedef enum
{
  NEWS_SCHEMA_CURRENT,
  NEWS_SCHEMA_OLD,
  NEWS_SCHEMA_UPGRADING, /* it has the present tables, but passes remain */
  NEWS_SCHEMA_OTHER,     /* empty, newer, or another program's */
} NewsSchemaState;

NewsSchemaState news_schema_state (NewsStore *store);

/* Refuses a file that is another program's, or newer than @migrations lead to. */
gboolean news_schema_is_usable (NewsStore *store, const char *const *migrations, GError **error);

/* Returns: (transfer full): news_db_tables() without those of SQLite and of other programs. */
GPtrArray *news_schema_own_tables (NewsStore *store);

/* Sets what SQLite takes only on an empty file and outside a transaction. */
void news_schema_prepare_file (NewsStore *store);

/* In a transaction: makes the tables of a new store, or runs the migrations that an old one lacks.
 */
gboolean news_schema_install (NewsStore *store, const char *const *migrations, GError **error);
