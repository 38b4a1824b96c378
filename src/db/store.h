/* A store: one folder with a SQLite catalogue and content-addressed blobs.
 *
 * A handle belongs to one thread at a time; open one for each. Readers never wait. Functions that
 * write need news_store_begin() first, unless they say otherwise. */
#pragma once

#include "base/error.h"
#include "base/settings.h"

typedef struct NewsStore NewsStore;

/* Makes the store on first use, has an older format upgraded, and refuses a newer one. */
NewsStore *news_store_open (const char *dir, GError **error);
void news_store_close (NewsStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsStore, news_store_close)

const char *news_store_dir (NewsStore *store);

/* Fails if @path is the catalogue of the store in @dir. To open and close that would drop the locks
 * that SQLite holds on it for this process. */
gboolean news_store_allows_input (const char *dir, const char *path, GError **error);

/* A write transaction; it waits for the write lock. The commit is durable, and tells the watchers.
 */
gboolean news_store_begin (NewsStore *store, GError **error);
gboolean news_store_commit (NewsStore *store, GError **error);
void news_store_rollback (NewsStore *store);

/* Writes out what is gathered for the commit, so that a long transaction stays small in memory. */
void news_store_flush (NewsStore *store);

/* Commits if @succeeded, else rolls back. Returns whether it committed. */
gboolean news_store_finish (NewsStore *store, gboolean succeeded, GError **error);

/* Reports the fault that a function with no error of its own has met, if there is one, and clears
 * it unless a write transaction is open. */
gboolean news_db_ok (NewsStore *store, GError **error);

/* Whether any handle in this process has committed. */
gboolean news_store_process_has_written (void);

/* Reads between these two see one state of the store, and cost less. They nest. */
void news_store_begin_reading (NewsStore *store);
void news_store_end_reading (NewsStore *store);

/* Differs from its last value when another handle has committed, or this one has rolled back. */
gint64 news_store_outside_changes (NewsStore *store);

/* Borrowed; stays valid until the handle is closed, and is up to date as of this call. */
NewsSettings *news_store_settings (NewsStore *store);
gboolean news_store_set (NewsStore *store, const char *key, const char *value, GError **error);

/* The language in which this handle gives names and digests: the setting, unless it was told to
 * speak "en" or "zh". That text must be static; NULL goes back to the setting. */
gboolean news_store_speaks_chinese (NewsStore *store);
void news_store_speak (NewsStore *store, const char *language);

/* In the store: the filter's rules, if they were first written in the web reader. */
#define NEWS_OWN_RULES_FILE "newsfs-filter-rules.txt"

/* Returns: (transfer full): the folder in which a backup keeps the files that its settings name,
 * each under its whole path. Such a setting leads there while the file itself is missing. */
char *news_named_files_dir (const char *store_dir);

/* Returns: (transfer full) (nullable): a setting as it was set, wherever it now leads. */
char *news_store_stated_setting (NewsStore *store, const char *key);
