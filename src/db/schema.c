#include "db/schema.h"

#include "base/dimensions.h"
#include "base/embedded.h"
#include "db/checksums.h"
#include "db/db.h"

#include <sys/stat.h>

#define APPLICATION_ID 1852143475 /* "news" */

NEWS_EMBEDDED (items_sql);
NEWS_EMBEDDED (versions_sql);
NEWS_EMBEDDED (index_sql);
NEWS_EMBEDDED (drops_sql);
NEWS_EMBEDDED (browse_sql);
NEWS_EMBEDDED (prints_sql);
NEWS_EMBEDDED (objects_sql);
NEWS_EMBEDDED (accounts_sql);
NEWS_EMBEDDED (checksums_sql);
NEWS_EMBEDDED (loads_sql);
NEWS_EMBEDDED (mending_sql);
NEWS_EMBEDDED (readers_sql);
NEWS_EMBEDDED (reports_sql);
NEWS_EMBEDDED (sources_sql);
NEWS_EMBEDDED (speech_sql);
NEWS_EMBEDDED (subscriptions_sql);
NEWS_EMBEDDED (views_sql);

NEWS_EMBEDDED (format_2_sql);

/* clang-format off */
static const char *const scripts[] = {
  news_embedded_items_sql,
  news_embedded_versions_sql,
  news_embedded_index_sql,
  news_embedded_drops_sql,
  news_embedded_browse_sql,
  news_embedded_prints_sql,
  news_embedded_objects_sql,
  news_embedded_accounts_sql,
  news_embedded_checksums_sql,
  news_embedded_loads_sql,
  news_embedded_mending_sql,
  news_embedded_readers_sql,
  news_embedded_reports_sql,
  news_embedded_sources_sql,
  news_embedded_speech_sql,
  news_embedded_subscriptions_sql,
  news_embedded_views_sql,
  NULL,
};
/* clang-format on */

const char *const news_migrations[] = { news_embedded_format_2_sql, NULL };

static int
last_format (const char *const *migrations)
{
  return 1 + g_strv_length ((char **) migrations);
}

static gint64
format_of (NewsStore *store)
{
  return news_db_number (store, "PRAGMA user_version");
}

static gboolean
is_empty (NewsStore *store)
{
  return news_db_number (store, "SELECT count(*) FROM sqlite_schema") == 0;
}

static gboolean
is_ours (NewsStore *store)
{
  return news_db_number (store, "PRAGMA application_id") == APPLICATION_ID;
}

NewsSchemaState
news_schema_state (NewsStore *store)
{
  /* One snapshot, since another process may be making or upgrading the store. */
  news_store_begin_reading (store);
  gint64 format = is_ours (store) ? format_of (store) : 0;
  gboolean is_upgrading =
      news_db_number (store, "SELECT 1 FROM sqlite_schema WHERE name = 'upgrade'");
  news_store_end_reading (store);

  int last = last_format (news_migrations);
  if (format < 1 || format > last || news_db_has_fault (store))
    return NEWS_SCHEMA_OTHER;
  return format < last  ? NEWS_SCHEMA_OLD
         : is_upgrading ? NEWS_SCHEMA_UPGRADING
                        : NEWS_SCHEMA_CURRENT;
}

void
news_schema_prepare_file (NewsStore *store)
{
  if (!is_empty (store))
    return;
  /* The folder may have been made by the user, with a mode that lets others in. */
  chmod (news_store_dir (store), 0700);
  news_db_script (
      store,
      "PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL");
}

/* The scripts are the one list of our tables, so they are run on a database in memory. */
GPtrArray *
news_schema_own_tables (NewsStore *store)
{
  sqlite3 *model = NULL;
  sqlite3_open (":memory:", &model);
  for (const char *const *script = scripts; *script != NULL; script++)
    sqlite3_exec (model, *script, NULL, NULL, NULL);
  GPtrArray *tables = news_db_tables (store);
  for (guint i = tables->len; i-- > 0;)
    {
      const char *name = ((const NewsDbTable *) tables->pdata[i])->name;
      if (g_str_has_prefix (name, "sqlite_")
          || sqlite3_table_column_metadata (model, NULL, name, NULL, NULL, NULL, NULL, NULL, NULL)
                 != SQLITE_OK)
        g_ptr_array_remove_index (tables, i);
    }
  sqlite3_close (model);
  return tables;
}

/* For the analysts' views. */
static void
install_dimensions (NewsStore *store)
{
  for (const NewsDimension *each = news_dimensions (); each->name != NULL; each++)
    news_db_run (store, "INSERT OR IGNORE INTO dimensions VALUES (?1, ?2, ?3)", each->facet,
                 each->name, each->level);
}

static void
create_tables (NewsStore *store)
{
  for (const char *const *script = scripts; *script != NULL; script++)
    news_db_script (store, *script);
  install_dimensions (store);
  news_db_script (store, "PRAGMA application_id = " G_STRINGIFY (APPLICATION_ID));
  if (g_str_has_prefix (g_get_language_names ()[0], "zh"))
    news_db_run (store, "INSERT INTO settings VALUES ('language', 'zh')");
  g_autoptr (GPtrArray) tables = news_db_tables (store);
  for (guint i = 0; i < tables->len; i++)
    if (!g_str_has_prefix (((const NewsDbTable *) tables->pdata[i])->name, "sqlite_"))
      news_checksums_renew (store, tables->pdata[i]);
}

gboolean
news_schema_is_usable (NewsStore *store, const char *const *migrations, GError **error)
{
  news_store_begin_reading (store);
  gboolean is_foreign = !is_empty (store) && (!is_ours (store) || format_of (store) < 1);
  gint64 format = format_of (store);
  news_store_end_reading (store);
  if (!news_db_ok (store, error))
    return FALSE;
  if (is_foreign)
    return news_fail (error, NEWS_ERROR_STORAGE, "%s/catalogue.db is not a newsfs catalogue",
                      news_store_dir (store));
  return format <= last_format (migrations)
         || news_fail (error, NEWS_ERROR_STORAGE,
                       "The store %s has format %" G_GINT64_FORMAT
                       ", and this newsfs reads up to format %d: install a newer newsfs",
                       news_store_dir (store), format, last_format (migrations));
}

gboolean
news_schema_install (NewsStore *store, const char *const *migrations, GError **error)
{
  if (!news_schema_is_usable (store, migrations, error))
    return FALSE;
  if (is_empty (store))
    create_tables (store);
  else
    for (gint64 format = MAX (format_of (store), 1); format < last_format (migrations); format++)
      {
        news_db_script (store, migrations[format - 1]);
        install_dimensions (store);
        news_db_script (store, "CREATE TABLE IF NOT EXISTS upgrade"
                               " (pass TEXT PRIMARY KEY, done INTEGER NOT NULL) WITHOUT ROWID");
      }
  g_autofree char *stamp = g_strdup_printf ("PRAGMA user_version = %d", last_format (migrations));
  news_db_script (store, stamp);
  return news_db_ok (store, error);
}
