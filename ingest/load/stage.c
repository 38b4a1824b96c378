#include "ingest/load/stage.h"

#include "base/embedded.h"
#include "base/json.h"
#include "base/text.h"
#include "blobs/blobs.h"
#include "catalogue/holds.h"
#include "db/db.h"

#include <unistd.h>
#include <xxhash.h>

/* An open snapshot keeps others from restarting the catalogue's log. */
#define ROWS_IN_SNAPSHOT 20000
#define MAX_UNKNOWN_CODES 10

NEWS_EMBEDDED (stage_sql);

struct NewsStage
{
  NewsStore *db;
  char *path;
  GString *packed;
  gint64 n_rows;
};

static void
digest_of_values (sqlite3_context *context, int count, sqlite3_value **values)
{
  XXH64_hash_t digest = 0;
  for (int i = 0; i < count; i++)
    {
      const void *text = sqlite3_value_text (values[i]);
      digest = XXH3_64bits_withSeed (text, sqlite3_value_bytes (values[i]), digest + 1);
    }
  sqlite3_result_int64 (context, (gint64) digest);
}

NewsStage *
news_stage_new (const char *store_dir, GError **error)
{
  g_autoptr (NewsStore) db = news_store_open (store_dir, error);
  g_autofree char *scratch = db != NULL ? news_blobs_scratch_dir (db, error) : NULL;
  if (scratch == NULL)
    return NULL;
  g_autoptr (NewsStage) stage = g_new (NewsStage, 1);
  *stage = (NewsStage){ g_steal_pointer (&db), g_build_filename (scratch, "stage.db", NULL),
                        g_string_new (NULL) };
  sqlite3_create_function (news_db_connection (stage->db), "digest", -1,
                           SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, digest_of_values, NULL, NULL);
  news_db_run (stage->db, "ATTACH ?1 AS stage", stage->path);
  news_db_script (stage->db, news_embedded_stage_sql);
  news_db_script (stage->db, "BEGIN");
  return news_stage_ok (stage, error) ? g_steal_pointer (&stage) : NULL;
}

void
news_stage_free (NewsStage *stage)
{
  news_store_close (stage->db);
  unlink (stage->path);
  g_free (stage->path);
  g_string_free (stage->packed, TRUE);
  g_free (stage);
}

gboolean
news_stage_ok (NewsStage *stage, GError **error)
{
  return news_db_ok (stage->db, error);
}

/* Loading. */

void
news_stage_add_code (NewsStage *stage, const char *field, const char *code, const char *value)
{
  news_db_run (stage->db, "INSERT OR IGNORE INTO codes VALUES (?, ?, ?)", field, code, value);
}

static gint64
next_row (NewsStage *stage)
{
  if (++stage->n_rows % ROWS_IN_SNAPSHOT == 0)
    news_db_script (stage->db, "COMMIT; BEGIN");
  return stage->n_rows;
}

gint64
news_stage_last_row (const NewsStage *stage)
{
  return stage->n_rows;
}

gboolean
news_stage_add_known (NewsStage *stage, const NewsRawRow *row)
{
  gint64 entry = news_db_number (
      stage->db, "SELECT entry FROM loaded_rows WHERE digest = ?1 AND NOT is_gone", row->digest);
  if (entry != 0)
    news_db_run (stage->db,
                 "INSERT INTO raw_rows (row, file, line, digest, entry) VALUES (?, ?, ?, ?, ?)",
                 next_row (stage), row->file, row->line, row->digest, entry);
  return entry != 0;
}

static char *
take_list (GPtrArray **names)
{
  g_autoptr (GPtrArray) taken = g_steal_pointer (names);
  g_autoptr (json_t) list = taken != NULL ? news_json_texts (taken) : NULL;
  return list != NULL ? news_json_line (list) : NULL;
}

/* The same in whatever kind of file the row came. */
static gint64
digest_of_record (const NewsRecord *record, GString *buffer)
{
  NewsRecord stated = *record;
  stated.format = stated.extension = NULL;
  news_record_pack (&stated, NEWS_PACK_RECORD, g_string_truncate (buffer, 0));
  return (gint64) XXH3_64bits (buffer->str, buffer->len);
}

void
news_stage_add (NewsStage *stage, const NewsRawRow *row)
{
  NewsRecord *record = row->record;
  g_autofree char *source = g_steal_pointer (&record->source);
  g_autofree char *category = g_steal_pointer (&record->category);
  g_autofree char *places = take_list (&record->places), *people = take_list (&record->people);
  gint64 text_digest = digest_of_record (record, stage->packed);
  GString *packed = g_string_truncate (stage->packed, 0);
  news_record_pack (record, NEWS_PACK_RECORD, packed);

  /* A wire's versions share an id and state their own order, so each is a row of its own. */
  g_autofree char *key = news_record_is_wire (record)
                             ? g_strdup_printf ("%s#%" G_GINT64_FORMAT, record->id, text_digest)
                             : g_strdup (record->id);
  gint64 number = next_row (stage);
  news_db_run (stage->db, "INSERT INTO raw_rows VALUES (?, ?, ?, ?, NULL, ?, ?, ?, ?, ?, ?, ?)",
               number, row->file, row->line, row->digest, row->fault, key, source, category, places,
               people, text_digest);
  news_db_run (stage->db, "INSERT INTO raw_texts VALUES (?, ?, coalesce(?, x''))", number,
               news_arg_blob (packed->str, packed->len),
               news_arg_blob (g_bytes_get_data (row->raw, NULL), g_bytes_get_size (row->raw)));
}

/* Transforming. */

/* The dimension's value for a code, else for any code or for none, else the code itself. */
#define JOIN_CODES(name, field, cell)                                                              \
  " LEFT JOIN codes " name " ON " name ".field = '" field "' AND " name ".code = coalesce(" cell   \
  ", '') LEFT JOIN codes any_" name " ON any_" name ".field = '" field "' AND any_" name           \
  ".code = '*' AND " cell " IS NOT NULL"
#define LOOKED_UP(name, cell) "nullif(coalesce(" name ".value, any_" name ".value, " cell "), '')"
#define LOOKED_UP_LIST(field)                                                                      \
  "(SELECT group_concat(" LOOKED_UP ("hit", "part.value") ", ';')"                                 \
                                                          " FROM json_each(coalesce(r." field      \
                                                          ", '[null]')) part" JOIN_CODES (         \
                                                              "hit", field, "part.value") ")"

static void
clean (NewsStore *db, const char *source)
{
  /* clang-format off */
  news_db_run (db,
    "WITH joined AS MATERIALIZED (SELECT row, id, text_digest,"
    "  coalesce(" LOOKED_UP ("s", "r.source") ", ?1, '') AS source,"
    "  " LOOKED_UP ("c", "r.category") " AS category,"
    "  " LOOKED_UP_LIST ("places") " AS places, " LOOKED_UP_LIST ("people") " AS people"
    "  FROM raw_rows r" JOIN_CODES ("s", "source", "r.source")
                        JOIN_CODES ("c", "category", "r.category")
    "  WHERE entry IS NULL AND fault IS NULL),"
    " summed AS (SELECT *, coalesce(?1, source) AS origin, id IS NOT NULL AND source != '' AS keyed,"
    "  digest(text_digest, category, places, people) AS content FROM joined)"
    " INSERT INTO clean_rows SELECT row, origin, source,"
    "  iif(keyed, id, '#' || content), content, ?2, NULL,"
    "  iif(keyed, iif(origin = source COLLATE NOCASE, source, origin || '/' || source), NULL),"
    "  category, places, people FROM summed",
    source, NEWS_ROW_NEW);
  /* clang-format on */
  news_db_run (db,
               "INSERT INTO clean_rows (row, origin, source, key, content, action)"
               " SELECT row, origin, l.source, key, content, ?1"
               " FROM raw_rows CROSS JOIN loaded_rows l USING (entry)",
               NEWS_ROW_KNOWN);
  news_db_script (db, "CREATE INDEX stage.clean_rows_by_key ON clean_rows (origin, source, key)");
}

static void
drop_refused (NewsStore *db)
{
  news_db_run (db, "DELETE FROM clean_rows WHERE row IN"
                   " (SELECT row FROM raw_rows WHERE fault IS NOT NULL)");
}

/* Of the rows with one key the last stands. An earlier one is refused if it says something else. */
static void
refuse_repeats (NewsStore *db)
{
  news_db_script (db, "CREATE TABLE stage.repeats AS"
                      " SELECT c.row, last, c.content != lasts.content AS differs"
                      " FROM (SELECT origin, source, key, max(row) AS last, content FROM clean_rows"
                      "  GROUP BY origin, source, key HAVING count(*) > 1) lasts"
                      " CROSS JOIN clean_rows c USING (origin, source, key) WHERE c.row < last");
  news_db_run (db, "UPDATE raw_rows SET fault = format('The key \"%s\" comes again on line %d%s,"
                   " and that row is taken', raw_rows.id, later.line,"
                   "  iif(later.file = raw_rows.file, '', ' of a later file'))"
                   " FROM repeats CROSS JOIN raw_rows later ON later.row = last"
                   " WHERE repeats.row = raw_rows.row AND differs AND raw_rows.entry IS NULL");
  news_db_run (db, "UPDATE clean_rows SET action = ?1 WHERE row IN (SELECT row FROM repeats)",
               NEWS_ROW_KNOWN);
  drop_refused (db);
}

/* A key is known from an earlier load, or from a file that was dropped with that source and id. */
static void
compare_with_catalogue (NewsStore *db, const NewsStageRules *rules)
{
  NewsRowAction differs = rules->only_inserts ? NEWS_ROW_LEFT : NEWS_ROW_CHANGED;
  news_db_run (db,
               "UPDATE clean_rows SET (version, action) = (SELECT version,"
               "  CASE WHEN is_gone THEN ?3 WHEN l.content = clean_rows.content THEN ?4 ELSE ?2 END"
               "  FROM loaded_rows l WHERE (l.origin, l.source, l.key)"
               "   = (clean_rows.origin, clean_rows.source, clean_rows.key))"
               " WHERE action = ?1 AND EXISTS (SELECT 1 FROM loaded_rows l"
               "  WHERE (l.origin, l.source, l.key)"
               "   = (clean_rows.origin, clean_rows.source, clean_rows.key))",
               NEWS_ROW_NEW, differs, NEWS_ROW_RETURNED, NEWS_ROW_SAME);
  news_db_run (db,
               "UPDATE clean_rows SET action = ?2 WHERE action = ?1 AND EXISTS"
               " (SELECT 1 FROM versions v WHERE ref = key AND v.scope IN (clean_rows.scope, '') "
               "AND v.scope IS NOT NULL)",
               NEWS_ROW_NEW, differs);
}

void
news_stage_transform (NewsStage *stage, const NewsStageRules *rules)
{
  if (rules->needs_id)
    news_db_run (stage->db, "UPDATE raw_rows SET fault = 'The row has no key'"
                            " WHERE entry IS NULL AND fault IS NULL AND id IS NULL");
  clean (stage->db, rules->source);
  refuse_repeats (stage->db);
  compare_with_catalogue (stage->db, rules);
  news_db_script (stage->db, "COMMIT");
}

void
news_stage_refuse (NewsStage *stage, gint64 row, const char *fault)
{
  news_db_run (stage->db, "UPDATE raw_rows SET fault = ?2 WHERE row = ?1", row, fault);
  drop_refused (stage->db);
}

#define OF_THE_SOURCES                                                                             \
  " FROM loaded_rows l WHERE NOT is_gone AND origin != ''"                                         \
  " AND origin IN (SELECT DISTINCT origin FROM clean_rows UNION SELECT ?1)"

/* What the user has deleted is theirs, and is not the load's to remove and bring back. */
#define AND_NOT_DELETED                                                                            \
  " AND EXISTS (SELECT 1 FROM versions v WHERE version = l.version"                                \
  "  AND NOT EXISTS (SELECT 1 FROM holds WHERE item = v.item AND state = ?2))"

/* A refused row spares the entries with its id, since its source may be what could not be read. */
guint64
news_stage_find_leaving (NewsStage *stage, const char *source)
{
  return news_db_run (
      stage->db,
      "INSERT INTO leaving SELECT entry" OF_THE_SOURCES AND_NOT_DELETED
      " AND NOT EXISTS (SELECT 1 FROM clean_rows c"
      "  WHERE (c.origin, c.source, c.key) = (l.origin, l.source, l.key))"
      " AND key NOT IN (SELECT id FROM raw_rows WHERE fault IS NOT NULL AND id IS NOT NULL)",
      source, NEWS_STATE_TRASHED);
}

char *
news_stage_worst_loss (NewsStage *stage, const char *source, guint64 *lost, guint64 *held)
{
  g_autoptr (NewsRows) rows =
      news_db_query (stage->db,
                     "SELECT origin, sum(entry IN leaving) AS lost, count(*) AS held" OF_THE_SOURCES
                         AND_NOT_DELETED " GROUP BY origin ORDER BY 1.0 * lost / held DESC LIMIT 1",
                     source, NEWS_STATE_TRASHED);
  if (!news_rows_next (rows))
    return NULL;
  *lost = news_rows_number (rows, 1);
  *held = news_rows_number (rows, 2);
  return g_strdup (news_rows_text (rows, 0));
}

/* Entries are in the order in which their rows first came, but for those that ended a load. */
static gboolean
run_is_leaving (NewsStage *stage, const char *source, gint64 after)
{
#define RUN_IS_LEAVING(choice)                                                                     \
  "SELECT count(*) = ?3 FROM (SELECT entry" OF_THE_SOURCES AND_NOT_DELETED choice " LIMIT ?3)"     \
  " WHERE entry IN leaving"
  return after == 0 ? news_db_number (stage->db, RUN_IS_LEAVING (" ORDER BY entry DESC"), source,
                                      NEWS_STATE_TRASHED, NEWS_ROWS_IN_ENDING)
                    : news_db_number (stage->db, RUN_IS_LEAVING (" AND entry > ?4 ORDER BY entry"),
                                      source, NEWS_STATE_TRASHED, NEWS_ROWS_IN_ENDING, after);
}

gboolean
news_stage_stops_early (NewsStage *stage, const char *source, const NewsFileEnd *end)
{
  gint64 entry = news_db_number (stage->db,
                                 "SELECT entry FROM clean_rows CROSS JOIN loaded_rows"
                                 " USING (origin, source, key) WHERE row = ?1",
                                 end->row);
  /* A new row at the end shows that the export came so far, unless it is the stump of an old one.
   */
  if (entry == 0 && end->has_line_end)
    return FALSE;
  return (entry != 0 && run_is_leaving (stage, source, entry))
         || (end->row == stage->n_rows && run_is_leaving (stage, source, 0));
}

/* Reading the result. */

NewsStageCounts
news_stage_count (NewsStage *stage)
{
  NewsStageCounts counts = { stage->n_rows };
  g_autoptr (NewsRows) refused = news_db_query (
      stage->db, "SELECT count(*), count(*) - count(id) FROM raw_rows WHERE fault IS NOT NULL");
  while (news_rows_next (refused))
    {
      counts.refused = news_rows_number (refused, 0);
      counts.refused_without_id = news_rows_number (refused, 1);
    }
  g_autoptr (NewsRows) rows =
      news_db_query (stage->db, "SELECT action, count(*) FROM clean_rows GROUP BY action");
  while (news_rows_next (rows))
    counts.rows[news_rows_number (rows, 0)] = news_rows_number (rows, 1);
  counts.has_source = news_db_number (stage->db, "SELECT 1 FROM clean_rows WHERE origin > ''");
  return counts;
}

GPtrArray *
news_stage_unknown_codes (NewsStage *stage)
{
  GPtrArray *sentences = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (NewsRows) rows = news_db_query (
      stage->db,
      "WITH listed AS (SELECT DISTINCT field FROM codes WHERE code NOT IN ('', '*')),"
      " used (field, code) AS (SELECT field, iif(field = 'source', source, category)"
      "  FROM listed CROSS JOIN raw_rows WHERE field IN ('source', 'category')"
      "  UNION ALL SELECT field, part.value FROM listed CROSS JOIN raw_rows"
      "  CROSS JOIN json_each(iif(field = 'places', places, people)) part"
      "  WHERE field IN ('places', 'people'))"
      " SELECT format('The look-up table for %s lacks \"%s\" (%d %s)', field, code, count(*),"
      "  iif(count(*) = 1, 'row', 'rows'))"
      " FROM used WHERE code IS NOT NULL AND NOT EXISTS"
      "  (SELECT 1 FROM codes WHERE codes.field = used.field AND codes.code = used.code)"
      " GROUP BY field, code ORDER BY count(*) DESC LIMIT ?1",
      MAX_UNKNOWN_CODES);
  while (news_rows_next (rows))
    g_ptr_array_add (sentences, g_strdup (news_rows_text (rows, 0)));
  return sentences;
}

static GBytes *
bytes_in_row (NewsRows *rows, int column)
{
  gsize size;
  const void *data = news_rows_blob (rows, column, &size);
  return g_bytes_new (data, size);
}

void
news_stage_each_refused (NewsStage *stage, char **files, NewsRefusedFunc func, gpointer data)
{
  g_autoptr (NewsRows) rows = news_db_query (
      stage->db,
      "SELECT file, line, fault, raw, id, " LOOKED_UP (
          "s", "r.source") ", story"
                           " FROM raw_rows r CROSS JOIN raw_texts USING (row)" JOIN_CODES (
                               "s", "source", "r.source") " WHERE fault IS NOT NULL ORDER BY row");
  while (news_rows_next (rows))
    {
      g_autoptr (GBytes) raw = bytes_in_row (rows, 3);
      gsize size;
      const void *packed = news_rows_blob (rows, 6, &size);
      g_autoptr (NewsRecord) record = news_record_unpack (packed, size, NULL);
      g_autofree char *title = record != NULL ? news_text_tidy_line (record->title) : NULL;
      func (&(NewsRefusedRow){ files[news_rows_number (rows, 0)], news_rows_number (rows, 1),
                               news_rows_text (rows, 2), raw, news_rows_text (rows, 4),
                               news_rows_text (rows, 5), title },
            data);
    }
}

void
news_clean_row_free (NewsCleanRow *row)
{
  g_free (row->loaded.origin);
  g_free (row->loaded.source);
  g_free (row->loaded.key);
  news_record_free (row->record);
  g_free (row);
}

#define SELECT_CLEAN_ROWS                                                                          \
  "SELECT action, file, origin, c.source, key, digest, content, version, line, scope, c.category," \
  " c.places, c.people, story, raw"                                                                \
  " FROM clean_rows c CROSS JOIN raw_rows USING (row) CROSS JOIN raw_texts USING (row)"

static void
add_names (GPtrArray **names, const char *list)
{
  g_auto (GStrv) parts = g_strsplit (list ?: "", ";", -1);
  for (char **part = parts; *part != NULL; part++)
    news_texts_add (names, g_strstrip (*part));
}

static NewsRecord *
record_in_row (NewsRows *rows, const NewsLoadedRow *loaded, GError **error)
{
  gsize size;
  const void *packed = news_rows_blob (rows, 13, &size);
  NewsRecord *record = news_record_unpack (packed, size, error);
  if (record == NULL)
    return NULL;
  const char *scope = news_rows_text (rows, 9);
  gboolean is_wire = news_record_is_wire (record);
  if (scope != NULL && !is_wire)
    news_text_replace (&record->id, g_strdup (loaded->key));
  record->line = news_rows_number (rows, 8);
  record->source = *loaded->source != '\0' ? g_strdup (loaded->source) : NULL;
  if (!is_wire)
    record->issuer = g_strcmp0 (scope, record->source) != 0 ? g_strdup (scope) : NULL;
  record->category = g_strdup (news_rows_text (rows, 10));
  add_names (&record->places, news_rows_text (rows, 11));
  add_names (&record->people, news_rows_text (rows, 12));
  record->original = bytes_in_row (rows, 14);
  return record;
}

static NewsCleanRow *
next_clean_row (NewsStage *stage, NewsRows *rows)
{
  if (!news_rows_next (rows))
    return NULL;
  NewsCleanRow *row = g_new (NewsCleanRow, 1);
  *row = (NewsCleanRow){ news_rows_number (rows, 0),
                         news_rows_number (rows, 1),
                         { g_strdup (news_rows_text (rows, 2)), g_strdup (news_rows_text (rows, 3)),
                           g_strdup (news_rows_text (rows, 4)), news_rows_number (rows, 5),
                           news_rows_number (rows, 6), news_rows_number (rows, 7) } };
  GError *error = NULL;
  if ((row->record = record_in_row (rows, &row->loaded, &error)) != NULL)
    return row;
  news_db_fault (stage->db, error);
  news_clean_row_free (row);
  return NULL;
}

NewsCleanRow *
news_stage_change_at (NewsStage *stage, gint64 row)
{
  g_autoptr (NewsRows) rows = news_db_query (
      stage->db, SELECT_CLEAN_ROWS " WHERE row = ?1 AND action = ?2", row, NEWS_ROW_CHANGED);
  return next_clean_row (stage, rows);
}

void
news_stage_each_change (NewsStage *stage, gboolean (*func) (NewsCleanRow *, gpointer),
                        gpointer data)
{
  g_autoptr (NewsRows) rows = news_db_query (
      stage->db, SELECT_CLEAN_ROWS " WHERE action >= ?1 ORDER BY c.row", NEWS_ROW_NEW);
  for (NewsCleanRow *row; (row = next_clean_row (stage, rows)) != NULL && func (row, data);)
    continue;
}

void
news_stage_note_same (NewsStage *stage, NewsStore *store, gint64 load)
{
  g_autoptr (NewsRows) rows =
      news_db_query (stage->db, SELECT_CLEAN_ROWS " WHERE action = ?1", NEWS_ROW_SAME);
  for (NewsCleanRow *row; (row = next_clean_row (stage, rows)) != NULL; news_clean_row_free (row))
    news_loaded_row_put (store, load, &row->loaded);
}

void
news_stage_note_ending (NewsStage *stage, NewsStore *store)
{
  g_autoptr (NewsRows) rows =
      news_db_query (stage->db, "SELECT origin, source, key FROM clean_rows WHERE row > ?1",
                     stage->n_rows - NEWS_ROWS_IN_ENDING);
  while (news_rows_next (rows))
    news_db_run (store,
                 "UPDATE loaded_rows SET entry = (SELECT max(entry) + 1 FROM loaded_rows)"
                 " WHERE (origin, source, key) = (?1, ?2, ?3)",
                 news_rows_text (rows, 0), news_rows_text (rows, 1), news_rows_text (rows, 2));
}

GArray *
news_stage_leaving (NewsStage *stage)
{
  return news_db_numbers (stage->db, "SELECT entry FROM leaving");
}
