#include "export/hive.h"

#include "catalogue/browse.h"
#include "catalogue/history.h"
#include "export/tables.h"
#include "export/target.h"
#include "report/values.h"
#include "s3/s3.h"

#include <signal.h>

#define RECORD "_newsfs.json"
#define SUCCESS "_SUCCESS"
#define SCHEMA "schema.sql"
#define PART "/part-00000.json.gz"
#define LAYOUT 1 /* raise it when the rows change, and old exports are written again */
#define NOTHING_YET (-1)

typedef struct
{
  NewsStore *store;
  const char *where;
  NewsTarget *target;
  NewsExportTally *tally;
  GHashTable *wanted; /* the names of the files that the store's days need */
  GPtrArray *drafted; /* those of them that wait as drafts */
} Export;

/* What an export of this store holds once it has come as far as @change. */
static json_t *
make_record (NewsStore *store, gint64 change)
{
  g_autofree char *mark = news_history_mark (store, change);
  g_autofree char *identity =
      g_strconcat (news_event_connector (store, 1).text, news_item_id (store, 1).text, NULL);
  return json_pack ("{ss si ss sI ss?}", "store", identity, "layout", LAYOUT, "language",
                    news_settings_text (news_store_settings (store), "language"), "change",
                    (json_int_t) change, "mark", mark);
}

static gboolean
put_record (Export *export, gint64 change, GError **error)
{
  g_autoptr (json_t) record = make_record (export->store, change);
  g_autofree char *text = news_json_line (record);
  return news_target_put_text (export->target, RECORD, text, error);
}

/* Sets @change to how far the target is known to be right. */
static gboolean
read_record (Export *export, gint64 *change, GError **error)
{
  GHashTable *files = news_target_files (export->target);
  *change = NOTHING_YET;
  if (!g_hash_table_contains (files, RECORD))
    return g_hash_table_size (files) == 0
           || news_fail (error, NEWS_ERROR_EXISTS,
                         "%s holds other files; export to a new or empty folder", export->where);

  g_autofree char *text = news_target_read (export->target, RECORD, error);
  if (text == NULL)
    return FALSE;
  g_autoptr (json_t) found = json_loads (text, 0, NULL);
  gint64 claimed = news_json_get_number (found, "change");
  g_autoptr (json_t) own = make_record (export->store, claimed);
  if (!json_equal (json_object_get (found, "store"), json_object_get (own, "store")))
    return news_fail (error, NEWS_ERROR_EXISTS,
                      "%s holds the export of another store; export to a new or empty folder",
                      export->where);
  if (json_equal (found, own))
    *change = claimed;
  return TRUE;
}

static char *
part_name (int table, const char *day)
{
  return g_strconcat (news_tables[table].name, "/dt=", day, PART, NULL);
}

/* Returns whether the target has all the day's files. */
static gboolean
want_day (Export *export, const char *day)
{
  gboolean is_whole = TRUE;
  for (int table = 0; table < NEWS_N_TABLES; table++)
    {
      char *name = part_name (table, day);
      is_whole &= g_hash_table_lookup (news_target_files (export->target), name) != NULL;
      g_hash_table_add (export->wanted, name);
    }
  return is_whole;
}

static gboolean
draft_day (Export *export, NewsTableWriter *writer, const NewsDayTag *day, GError **error)
{
  g_auto (GStrv) drafts = g_new0 (char *, NEWS_N_TABLES + 1);
  for (int table = 0; table < NEWS_N_TABLES; table++)
    {
      char *name = part_name (table, day->day);
      drafts[table] = news_target_draft (export->target, name);
      g_ptr_array_add (export->drafted, name);
    }
  g_autoptr (NewsSet) items = news_tag_items (export->store, day->tag, error);
  if (items == NULL || !news_tables_write (writer, items, drafts, error))
    return FALSE;
  export->tally->days_written++;
  export->tally->items_written += roaring_bitmap_get_cardinality (items);
  return TRUE;
}

/* With no @touched, every day is written. */
static gboolean
draft_days (Export *export, const NewsTouched *touched, GError **error)
{
  g_autoptr (NewsTableWriter) writer = news_table_writer_new (export->store);
  g_autoptr (GArray) days = news_day_tags (export->store, error);
  for (guint i = 0; days != NULL && i < days->len; i++)
    {
      const NewsDayTag *day = &g_array_index (days, NewsDayTag, i);
      if (want_day (export, day->day) && touched != NULL
          && !roaring_bitmap_contains (touched->tags, day->tag)
          && !roaring_bitmap_contains (touched->former_tags, day->tag))
        export->tally->days_kept++;
      else if (!draft_day (export, writer, day, error))
        return FALSE;
    }
  return days != NULL;
}

/* Only files that an export writes; whatever else was put beside them stays. */
static gboolean
remove_emptied_days (Export *export, GError **error)
{
  for (int table = 0; table < NEWS_N_TABLES; table++)
    {
      g_autofree char *pattern = part_name (table, "*");
      GHashTableIter each;
      g_hash_table_iter_init (&each, news_target_files (export->target));
      for (gpointer name; g_hash_table_iter_next (&each, &name, NULL);)
        {
          if (g_hash_table_contains (export->wanted, name)
              || !g_pattern_match_simple (pattern, name))
            continue;
          if (!news_target_remove (export->target, name, error))
            return FALSE;
          export->tally->days_removed += table == 0;
        }
    }
  return TRUE;
}

/* Meanwhile there is no schema.sql, so a job that runs it stops rather than read half a change. */
static gboolean
publish (Export *export, gboolean starts_afresh, GError **error)
{
  NewsTarget *target = export->target;
  if (!news_target_remove (target, SUCCESS, error) || !news_target_remove (target, SCHEMA, error)
      || (starts_afresh && !put_record (export, NOTHING_YET, error)))
    return FALSE;
  for (guint i = 0; i < export->drafted->len; i++)
    if (!news_target_put (target, export->drafted->pdata[i], error))
      return FALSE;
  g_autofree char *schema = news_tables_schema (news_target_location (target));
  return remove_emptied_days (export, error) && news_target_put_text (target, SCHEMA, schema, error)
         && put_record (export, news_history_last (export->store), error)
         && news_target_put_text (target, SUCCESS, "", error);
}

static gboolean
bring_up_to_date (Export *export, gboolean rewrites_all, GError **error)
{
  gint64 change;
  if (!read_record (export, &change, error))
    return FALSE;
  g_autoptr (NewsTouched) touched = NULL;
  if (change != NOTHING_YET && !rewrites_all
      && (touched = news_touched_since (export->store, change, error)) == NULL)
    return FALSE;
  if (!draft_days (export, touched, error) || !news_target_settle (export->target, error))
    return FALSE;

  /* Moving files into a folder is soon done, so an interruption can wait for it. */
  sigset_t held, usual;
  sigemptyset (&held);
  if (!news_s3_is_url (export->where))
    sigfillset (&held);
  pthread_sigmask (SIG_BLOCK, &held, &usual);
  gboolean published = publish (export, touched == NULL, error);
  pthread_sigmask (SIG_SETMASK, &usual, NULL);
  return published;
}

gboolean
news_export_hive (NewsStore *store, const char *where, gboolean rewrites_all,
                  NewsExportTally *tally, GError **error)
{
  g_autoptr (NewsTarget) target = news_target_open (store, where, error);
  if (target == NULL)
    return FALSE;
  g_autoptr (GHashTable) wanted = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) drafted = g_ptr_array_new_with_free_func (g_free);
  news_store_begin_reading (store);
  gboolean succeeded = bring_up_to_date (&(Export){ store, where, target, tally, wanted, drafted },
                                         rewrites_all, error);
  news_store_end_reading (store);
  return succeeded;
}
