/* Mending the catalogue's file. What the seals cannot put right is mended by copying the rows into
 * a new database, which then replaces the old one's content in one transaction. Unlike VACUUM, that
 * reads no index, gets past a destroyed page, and needs no room outside the store. */

#include "blobs/blobs.h"
#include "db/log.h"
#include "db/pages.h"
#include "upkeep/audit.h"

#include <unistd.h>

#define STEPS_TO_DOUBLE 64 /* roughly */

typedef struct
{
  NewsStore *store;
  const NewsSalvage *salvage;
  sqlite3 *fresh;
  gboolean has_lost_words;
  gboolean has_lost_rows; /* that cannot be derived */
} Job;

typedef struct
{
  const char *name;
  gboolean has_rowid;
  const char *columns;  /* the rowid first, if it has one */
  const char *forwards; /* for ORDER BY */
  const char *backwards;
  sqlite3_stmt *insert;
} Table;

/* A blob that has lost its row gets one that matches no hash, so that it is mended as a damaged
 * blob is, and its number is not used again. */
static const char replace_lost_blobs[] =
    "INSERT OR IGNORE INTO blobs (blob, hash, short_hash, size, location)"
    " SELECT original, zeroblob(32), 0, 0, 0 FROM versions"
    " UNION ALL SELECT blob, zeroblob(32), 0, 0, 0 FROM renditions";

/* A backup may have rows of what has been purged since. A lost item is known from the history, well
 * enough to be derived, and one that was hidden must stay so. */
static const char tie_loose_ends[] =
    "CREATE TEMP TABLE gone AS SELECT item FROM history WHERE state = 5;"
    "DELETE FROM items WHERE item IN gone; DELETE FROM versions WHERE item IN gone;"
    "DELETE FROM corrections WHERE item IN gone; DELETE FROM holds WHERE item IN gone;"
    "DELETE FROM favourites WHERE item IN gone;"
    "DELETE FROM renditions WHERE version NOT IN (SELECT version FROM records)"
    " AND version NOT IN (SELECT version FROM versions);"
    "INSERT OR IGNORE INTO items SELECT item, 0, state, 0, 0, -1, 0, first, 0, 0, 0, event,"
    " (SELECT max(version) FROM versions WHERE item = h.item AND source IS origin),"
    " copies, 0, '', tags FROM (SELECT *, max(change) FROM history GROUP BY item) h JOIN"
    " (SELECT item, min(version), arrived AS first, source AS origin FROM versions GROUP BY item)"
    " USING (item);"
    "INSERT OR IGNORE INTO events (event) SELECT event FROM items;"
    "INSERT OR IGNORE INTO holds SELECT item, state, unixepoch(), NULL, '' FROM items"
    " WHERE state != 0";
G_STATIC_ASSERT (NEWS_STATE_PURGED == 5);

static void
note_failure (Job *job, sqlite3 *connection)
{
  news_db_fault (job->store, g_error_new (NEWS_ERROR, NEWS_ERROR_STORAGE,
                                          "Cannot write the catalogue afresh: %s",
                                          sqlite3_errmsg (connection)));
}

static void
run_on_fresh (Job *job, const char *sql)
{
  if (!news_db_has_fault (job->store)
      && sqlite3_exec (job->fresh, sql, NULL, NULL, NULL) != SQLITE_OK)
    note_failure (job, job->fresh);
}

/* Copies the rows that @select gives, and resets it. Returns whether damage did not stop it. */
static gboolean
copy_rows (Job *job, const Table *table, sqlite3_stmt *select, gint64 *last_rowid)
{
  int result = SQLITE_DONE;
  while (!news_db_has_fault (job->store) && (result = sqlite3_step (select)) == SQLITE_ROW)
    {
      for (int i = 0; i < sqlite3_column_count (select); i++)
        sqlite3_bind_value (table->insert, i + 1, sqlite3_column_value (select, i));
      if (sqlite3_step (table->insert) != SQLITE_DONE)
        note_failure (job, job->fresh);
      sqlite3_reset (table->insert);
      if (table->has_rowid)
        *last_rowid = sqlite3_column_int64 (select, 0);
    }
  gboolean is_whole = result == SQLITE_DONE;
  if (!is_whole && !news_db_met_damage (sqlite3_db_handle (select)))
    note_failure (job, sqlite3_db_handle (select));
  sqlite3_reset (select);
  return is_whole;
}

static sqlite3_stmt *
select_from (Job *job, sqlite3 *source, const Table *table, const char *condition,
             const char *order)
{
  g_autofree char *sql = g_strdup_printf ("SELECT %s FROM \"%s\" NOT INDEXED WHERE %s ORDER BY %s",
                                          table->columns, table->name, condition, order);
  sqlite3_stmt *select = NULL;
  if (sqlite3_prepare_v2 (source, sql, -1, &select, NULL) != SQLITE_OK)
    note_failure (job, source);
  return select;
}

/* Feels for the rows between two damaged places, in ever longer steps, and reads both ways from
 * any that it finds. */
static void
copy_islands (Job *job, sqlite3 *source, const Table *table, gint64 after, gint64 before)
{
  sqlite3_stmt *up = select_from (job, source, table, "rowid > ?1", "rowid");
  sqlite3_stmt *down = select_from (job, source, table, "rowid <= ?1", "rowid DESC");
  for (gint64 missed = 0; after < before - 1 - missed / STEPS_TO_DOUBLE;)
    {
      gint64 last = after, first;
      sqlite3_bind_int64 (up, 1, after);
      sqlite3_bind_int64 (down, 1, after);
      gboolean has_ended = copy_rows (job, table, up, &last);
      if (last != after && missed > 0)
        copy_rows (job, table, down, &first);
      if (has_ended || last == before)
        break;
      gboolean has_found = last > after && last < before;
      gint64 step = has_found ? last - after : 1 + missed / STEPS_TO_DOUBLE;
      missed = has_found ? 0 : missed + step;
      after += step;
    }
  sqlite3_finalize (up);
  sqlite3_finalize (down);
}

/* Adds the rows that the new table lacks, and returns whether all could be read. */
static gboolean
copy_from (Job *job, NewsStore *store, const Table *table)
{
  sqlite3 *source = news_db_connection (store);
  gint64 after = 0, before = G_MAXINT64;
  sqlite3_stmt *select = select_from (job, source, table, "TRUE", table->forwards);
  gboolean is_whole = copy_rows (job, table, select, &after);
  sqlite3_finalize (select);
  if (is_whole)
    return TRUE;
  select = select_from (job, source, table, "TRUE", table->backwards);
  copy_rows (job, table, select, &before);
  sqlite3_finalize (select);
  if (table->has_rowid)
    copy_islands (job, source, table, MAX (after, 0), MAX (before, 0));
  return FALSE;
}

static gboolean
copy_from_damaged_pages (Job *job, const Table *table)
{
  news_pages_tolerate (job->store, TRUE);
  gboolean is_whole = copy_from (job, job->store, table);
  news_pages_tolerate (job->store, FALSE);
  return is_whole;
}

static void
refuse (Job *job, const char *table)
{
  news_db_fault (job->store,
                 g_error_new (NEWS_ERROR, NEWS_ERROR_STORAGE,
                              "The catalogue's table \"%s\" is damaged, and cannot be derived. %s"
                              "--salvage keeps what can be read of it%s, which may be wrong or out "
                              "of date",
                              table,
                              job->salvage->backup ? "" : "Add --from BACKUP if you have one. ",
                              job->salvage->backup ? " or is in the backup" : ""));
}

/* Blobs and records have sums of their own, so a damaged page's other rows are safe to take. */
static void
copy_table (Job *job, const Table *table)
{
  const NewsSalvage *salvage = job->salvage;
  if (copy_from (job, job->store, table))
    return;
  job->has_lost_words |= g_str_has_prefix (table->name, "index_");
  if (g_str_equal (table->name, "records"))
    copy_from_damaged_pages (job, table);
  else if (g_str_equal (table->name, "blobs"))
    {
      if (!copy_from_damaged_pages (job, table) && salvage->backup == NULL && !salvage->may_lose)
        refuse (job, table->name);
    }
  else if (!news_table_is_replaceable (table->name))
    {
      job->has_lost_rows = TRUE;
      if (!salvage->may_lose)
        refuse (job, table->name);
      if (salvage->backup != NULL)
        copy_from (job, salvage->backup, table);
      copy_from_damaged_pages (job, table);
    }
}

static char *
list_columns (NewsStore *store, const Table *table, const char *form, gboolean only_keys)
{
  return news_db_text (
      store,
      "SELECT group_concat(format(?2, name)) FROM (SELECT 'rowid' AS name, -1 AS pk"
      " WHERE ?3 UNION ALL SELECT name, pk FROM pragma_table_info(?1)"
      " WHERE NOT ?4 OR pk AND NOT ?3 ORDER BY pk)",
      table->name, form, table->has_rowid, only_keys);
}

static void
describe_and_copy (Job *job, const char *name)
{
  NewsStore *store = job->store;
  gboolean has_rowid = news_db_number (store, "SELECT NOT wr FROM pragma_table_list(?1)", name);
  Table table = { name, has_rowid };
  g_autofree char *columns = list_columns (store, &table, "\"%w\"", FALSE);
  g_autofree char *forwards = list_columns (store, &table, "\"%w\"", TRUE);
  g_autofree char *backwards = list_columns (store, &table, "\"%w\" DESC", TRUE);
  table = (Table){ name, has_rowid, columns, forwards, backwards };
  g_autofree char *places = list_columns (store, &table, "?", FALSE);
  if (news_db_has_fault (store))
    return;
  g_autofree char *sql =
      g_strdup_printf ("INSERT OR IGNORE INTO \"%s\" (%s) VALUES (%s)", name, columns, places);
  if (sqlite3_prepare_v2 (job->fresh, sql, -1, &table.insert, NULL) == SQLITE_OK)
    copy_table (job, &table);
  else
    note_failure (job, job->fresh);
  sqlite3_finalize (table.insert);
}

/* Returns: (transfer full) (nullable): the schema's @sql, as one text. */
static char *
read_schema (Job *job, const char *sql)
{
  char *text = news_db_text (job->store, sql);
  if (text != NULL || !news_db_met_damage (news_db_connection (job->store)))
    return text;
  news_db_ok (job->store, NULL);
  if (!job->salvage->may_lose)
    refuse (job, "sqlite_schema");
  news_pages_tolerate (job->store, TRUE);
  text = news_db_text (job->store, sql);
  news_pages_tolerate (job->store, FALSE);
  return text;
}

static void
fill (Job *job)
{
  NewsStore *store = job->store;
  g_autofree char *header = news_db_text (
      store, "SELECT format('PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = OFF;"
             " PRAGMA synchronous = OFF; PRAGMA cache_size = -49152; BEGIN;"
             " PRAGMA application_id = %d; PRAGMA user_version = %d', application_id, user_version)"
             " FROM pragma_application_id, pragma_user_version");
  g_autofree char *tables =
      read_schema (job, "SELECT group_concat(sql, char(10, 59)) FROM sqlite_schema"
                        " WHERE type != 'trigger' AND name NOT GLOB 'sqlite_*'");
  g_autofree char *triggers = read_schema (
      job, "SELECT group_concat(sql, char(10, 59)) FROM sqlite_schema WHERE type = 'trigger'");
  g_autofree char *listed =
      read_schema (job, "SELECT group_concat(name, char(10)) FROM sqlite_schema"
                        " WHERE type = 'table' AND name NOT GLOB 'sqlite_*'");
  run_on_fresh (job, "PRAGMA page_size = " G_STRINGIFY (NEWS_PAGE_SIZE));
  sqlite3_file_control (job->fresh, "main", SQLITE_FCNTL_RESERVE_BYTES, &(int){ NEWS_SEAL_SIZE });
  run_on_fresh (job, header);
  run_on_fresh (job, tables);

  /* First, so that adding rows raises its counts and never makes rows of its own. */
  describe_and_copy (job, "sqlite_sequence");
  g_auto (GStrv) names = g_strsplit (listed ?: "", "\n", -1);
  for (char **name = names; *name != NULL; name++)
    describe_and_copy (job, *name);
  if (job->has_lost_words)
    run_on_fresh (job, "DELETE FROM index_blocks; DELETE FROM index_segments");
  if (job->has_lost_rows)
    run_on_fresh (job, tie_loose_ends);
  run_on_fresh (job, replace_lost_blobs);
  run_on_fresh (job, triggers);
  run_on_fresh (job, "COMMIT");
}

static void
replace_content (Job *job)
{
  sqlite3 *connection = news_db_connection (job->store);
  news_pages_tolerate (job->store, TRUE);
  if (news_pages_copy (job->fresh, connection) != SQLITE_OK)
    note_failure (job, connection);
  news_pages_tolerate (job->store, FALSE);
}

gboolean
news_catalogue_rewrite (NewsStore *store, const NewsSalvage *salvage, GError **error)
{
  g_autofree char *scratch = news_blobs_scratch_dir (store, error);
  if (scratch == NULL || !news_store_lock (store, error))
    return FALSE;
  g_autofree char *path = g_build_filename (scratch, "catalogue.db", NULL);
  Job job = { store, salvage };
  if (sqlite3_open (path, &job.fresh) == SQLITE_OK)
    fill (&job);
  else
    note_failure (&job, job.fresh);
  if (!news_db_has_fault (store))
    replace_content (&job);
  sqlite3_close (job.fresh);
  unlink (path);
  news_store_unlock (store);
  if (!news_db_ok (store, error))
    return FALSE;
  if (news_log_empty (store, G_TIME_SPAN_MINUTE, error))
    return TRUE;
  g_prefix_error (error, "The catalogue is written afresh, but its old pages remain: ");
  return FALSE;
}

gboolean
news_catalogue_mend_pages (NewsStore *store, NewsStore *backup, GError **error)
{
  g_auto (NewsPages) pages = { 0 };
  return news_pages_verify (store, &pages, error)
         && news_pages_mend (store, pages.damaged, backup, error);
}
