/* A checksum for each row, since SQLite keeps none.
 *
 * They lie in the table `checksums`, and every transaction keeps them up to date through SQLite's
 * pre-update hook, so the code that writes rows knows nothing of them. A row's checksum is the XOR
 * of its columns' hashes. An UPDATE changes it only by the columns that it changes, so that damage
 * to another column still shows afterwards.
 *
 * Reading verifies nothing. Another program's changes to our rows show in `check` as damage. */
#pragma once

#include "db/tables.h"

/* For transaction.c. Rows that change between the first call and the last are noted; the second
 * writes their checksums. */
void news_checksums_begin (NewsStore *store);
void news_checksums_flush (NewsStore *store);
void news_checksums_end (NewsStore *store);

/* Returns: (transfer full): @template with these replaced:
 *   $TABLE, $ID        the table's quoted name, and its number in `checksums`
 *   $KEY(t), $SUM(t)   the key and the checksum of the row whose alias is t; likewise for b
 *   $STORED(t)         the checksum that is stored for that key, or NULL; likewise for b
 * It also defines the SQL functions that they need, and column_sum(INDEX, VALUE). */
char *news_checksums_sql (NewsStore *store, const NewsDbTable *table, const char *template);

/* Runs such a template, and gives the number of rows that it changed. */
gint64 news_checksums_run (NewsStore *store, const NewsDbTable *table, const char *template);

/* In a transaction: takes the table's rows as right. */
void news_checksums_renew (NewsStore *store, const NewsDbTable *table);

/* How many rows differ from their checksums, have none, or are missing. */
gint64 news_checksums_count_wrong (NewsStore *store, const NewsDbTable *table);
