/* `import`: loads, their history and their refused rows. */

#include "base/text.h"
#include "cli/command.h"
#include "cli/listing.h"
#include "cli/progress.h"
#include "ingest/bag/bag.h"
#include "ingest/load/load.h"

#define MAX_REFUSALS_SHOWN 100
#define N "%" G_GUINT64_FORMAT

static struct
{
  char *format, *source, *mode, *query;
  gboolean is_dry_run, is_forced, lists_history;
  gint64 refused_of;
} given;

static const GOptionEntry options[] = {
  { "format", 0, 0, G_OPTION_ARG_FILENAME, &given.format, "The file that describes the tables",
    "F.ini" },
  { "source", 0, 0, G_OPTION_ARG_STRING, &given.source,
    "Whose keys these are; also the source of rows that name none", "NAME" },
  { "mode", 0, 0, G_OPTION_ARG_STRING, &given.mode, "insert, upsert (the default) or refresh",
    "MODE" },
  { "query", 0, 0, G_OPTION_ARG_STRING, &given.query, "The SELECT to run on a SQLite file", "SQL" },
  { "dry-run", 'n', 0, G_OPTION_ARG_NONE, &given.is_dry_run, "Report, and change nothing", NULL },
  { "force", 0, 0, G_OPTION_ARG_NONE, &given.is_forced,
    "Let a refresh remove more than a tenth of a source, or take a file that looks cut short",
    NULL },
  { "history", 0, 0, G_OPTION_ARG_NONE, &given.lists_history, "List the loads so far", NULL },
  { "refused", 0, 0, G_OPTION_ARG_INT64, &given.refused_of, "Print the rows that a load refused",
    "LOAD" },
  { NULL },
};

typedef struct
{
  NewsCall *call;
  guint64 n_refused;
  GPtrArray *removed; /* lines, told once the load has succeeded */
} Import;

static void
show_progress (const char *unit, guint64 done, guint64 total, guint64 count,
               gpointer data G_GNUC_UNUSED)
{
  news_progress_update (done, total, count, unit);
}

static void
show_note (const char *sentence, gpointer data G_GNUC_UNUSED)
{
  news_warn ("%s", sentence);
}

static void
show_refusal (const NewsRefusedRow *row, gpointer data)
{
  Import *import = data;
  g_autofree char *cause = news_text_shorten (row->cause, 300);
  /* A dry run keeps none, so it shows all. */
  if (import->n_refused++ < MAX_REFUSALS_SHOWN || given.is_dry_run)
    news_call_complain (import->call, "%s: line %" G_GINT64_FORMAT ": %s", row->file, row->line,
                        cause);
}

static void
keep_removed (const char *line, gpointer data)
{
  g_ptr_array_add (((Import *) data)->removed, g_strdup (line));
}

static json_t *
counts_json (gint64 load, const NewsLoadCounts *n)
{
  return json_pack ("{so sI sI sI sI sI sI}", "load",
                    load != 0 ? json_integer (load) : json_null (), "read", (json_int_t) n->read,
                    "inserted", (json_int_t) n->inserted, "updated", (json_int_t) n->updated,
                    "unchanged", (json_int_t) n->unchanged, "refused", (json_int_t) n->refused,
                    "removed", (json_int_t) n->removed);
}

static void
print_counts (const NewsLoadCounts *n)
{
  news_print (N " read, " N " inserted, " N " updated, " N " unchanged, " N " refused, " N
                " removed",
              n->read, n->inserted, n->updated, n->unchanged, n->refused, n->removed);
}

static void
print_report (const NewsCall *call, const NewsLoadReport *report)
{
  if (report->counts.refused > 0 && report->load != 0)
    news_warn ("`newsfs import --refused %" G_GINT64_FORMAT "` gives the refused rows",
               report->load);
  const struct
  {
    const char *key;
    guint64 count;
    const char *meaning;
  } details[] = {
    { "copies", report->copies, "Inserted as copies of other items" },
    { "quarantined", report->quarantined, "Held in quarantine" },
    { "left", report->left, "Different, but left as they were by --mode insert" },
  };
  if (call->as_json)
    {
      g_autoptr (json_t) object = counts_json (report->load, &report->counts);
      for (gsize i = 0; i < G_N_ELEMENTS (details); i++)
        json_object_set_new (object, details[i].key, json_integer ((json_int_t) details[i].count));
      news_print_json (object);
      return;
    }
  if (report->load != 0)
    news_print ("Load %" G_GINT64_FORMAT ": ", report->load);
  else
    news_print ("Dry run: ");
  print_counts (&report->counts);
  news_print ("\n");
  for (gsize i = 0; i < G_N_ELEMENTS (details); i++)
    if (details[i].count > 0)
      news_print ("%s: " N "\n", details[i].meaning, details[i].count);
}

static gboolean
load_tables (NewsCall *call, GError **error)
{
  g_autofree char *source = news_text_tidy_line (given.source);
  if (given.source != NULL && source == NULL)
    return news_fail (error, NEWS_ERROR_USAGE, "--source needs a name");
  g_autoptr (GPtrArray) removed = g_ptr_array_new_with_free_func (g_free);
  NewsLoad load = { call->args,
                    given.format,
                    source,
                    given.query,
                    .is_dry_run = given.is_dry_run,
                    given.is_forced,
                    show_progress,
                    show_note,
                    show_refusal,
                    keep_removed,
                    &(Import){ call, .removed = removed } };
  NewsLoadReport report;
  gboolean ok = news_choose ("--mode", given.mode ?: "upsert", news_load_modes, &load.mode, error)
                && news_load_run (call->store, &load, &report, error);
  news_progress_end ();
  if (ok)
    print_report (call, &report);
  for (guint i = 0; ok && i < removed->len; i++)
    {
      const char *verb = given.is_dry_run ? "Would remove" : "Removed";
      if (call->as_json)
        news_warn ("%s %s", verb, (char *) removed->pdata[i]);
      else
        news_print ("%s %s\n", verb, (char *) removed->pdata[i]);
    }
  return ok;
}

static gboolean
take_bag (NewsCall *call, GError **error)
{
  if (call->n_args > 1 || given.format || given.source || given.mode || given.query)
    return news_fail (error, NEWS_ERROR_USAGE,
                      "A bag is imported alone, with no --format, --source, --mode or --query");
  NewsLoadRecord record;
  if (!news_bag_take (call->store, call->args[0], given.is_dry_run, &record, error))
    return FALSE;
  print_report (call, &(NewsLoadReport){ record.load, record.counts });
  return TRUE;
}

static gboolean
run_load (NewsCall *call, GError **error)
{
  g_autofree char *declaration = g_build_filename (call->args[0], "bagit.txt", NULL);
  g_autofree char *manifest = g_build_filename (call->args[0], "manifest-sha256.txt", NULL);
  gboolean is_bag =
      g_file_test (declaration, G_FILE_TEST_EXISTS) || g_file_test (manifest, G_FILE_TEST_EXISTS);
  if (is_bag ? take_bag (call, error) : load_tables (call, error))
    return TRUE;
  if ((*error)->code != NEWS_ERROR_USAGE)
    g_prefix_error (error, "Nothing was loaded. ");
  return FALSE;
}

static void
print_record (const NewsLoadRecord *record, gpointer data)
{
  g_autoptr (json_t) began = news_json_time (record->began);
  g_auto (GStrv) files = g_strsplit (record->files, "\n", -1);
  if (((NewsCall *) data)->as_json)
    {
      g_autoptr (json_t) object = counts_json (record->load, &record->counts);
      json_t *names = news_json_texts (&(GPtrArray){ (gpointer *) files, g_strv_length (files) });
      json_object_update_new (object,
                              json_pack ("{sO so ss so so so}", "began", began, "ended",
                                         news_json_time (record->ended), "mode", record->mode,
                                         "source", news_json_text (record->source), "files", names,
                                         "failure", news_json_text (record->failure)));
      news_print_json (object);
      return;
    }
  g_autofree char *names = g_strjoinv (", ", files);
  news_print ("%" G_GINT64_FORMAT "  %s  %-7s  %s  %s: ", record->load, json_string_value (began),
              record->mode, record->source ?: "-", names);
  if (record->failure != NULL)
    news_print ("failed: %s", record->failure);
  else
    print_counts (&record->counts);
  news_print ("\n");
}

/* The rows go to stdout as the file had them, and their causes to stderr. */
static void
print_refused (const NewsRefusedRow *row, gpointer data)
{
  gsize size;
  const char *raw = g_bytes_get_data (row->raw, &size);
  g_autofree char *text = news_text_decode (raw, size, NULL, NULL) ?: g_utf8_make_valid (raw, size);
  if (((NewsCall *) data)->as_json)
    {
      g_autoptr (json_t) object = json_pack (
          "{so sI so so}", "file", news_json_text (row->file), "line", (json_int_t) row->line,
          "cause", news_json_text (row->cause), "row", news_json_text (text));
      news_print_json (object);
      return;
    }
  news_warn ("%s: line %" G_GINT64_FORMAT ": %s", row->file, row->line, row->cause);
  news_print ("%s\n", text);
}

static gboolean
run_import (NewsCall *call, GError **error)
{
  if (given.lists_history + (given.refused_of != 0) + (call->n_args > 0) != 1)
    return news_call_fail_usage (call, error);
  /* SQLite reads this once, as it starts. A load's sorts would else spill to /var/tmp. */
  g_setenv ("SQLITE_TMPDIR", call->store_dir, FALSE);
  if (news_call_store (call, error) == NULL)
    return FALSE;
  if (given.lists_history)
    return news_loads_each (call->store, print_record, call, error);
  if (given.refused_of != 0)
    return news_load_each_refused (call->store, given.refused_of, print_refused, call, error);
  return run_load (call, error);
}

NEWS_COMMAND (import, run_import, "FILE… | BAG | --history | --refused LOAD", 0, NEWS_ANY,
              "Loads CSV, TSV, xlsx, JSON Lines or SQLite files, all or nothing, and merges "
              "their rows by source and key.\ninsert adds new keys only, upsert also "
              "updates, and refresh also moves what is gone to the trash.\n- is the "
              "standard input. A folder holds JSON files, or is a bag from `newsfs export --bag`.",
              options, .flags = NEWS_TAKES_JSON | NEWS_LAZY_STORE);
