/* newsfs export: tables for Hive and Spark, a BagIt bag, or a package of plain files. */
#include "cli/command.h"
#include "export/hive.h"
#include "export/package.h"
#include "ingest/bag/bag.h"

#include <stdio.h>

static const char description[] =
    "Write the visible items as tables for Hive and Spark: gzipped JSON Lines in a folder for\n"
    "each day, with schema.sql. DIR may be s3://BUCKET/PREFIX. Run again, it writes only the days\n"
    "that changed.\n\n"
    "With --bag it writes a BagIt bag of the items that match QUERY, for another store.\n"
    "With --package it writes them as plain files with an index page, for someone without newsfs.";

static gboolean rewrites_all, as_bag, as_package;

static const GOptionEntry options[] = {
  { "full", 0, 0, G_OPTION_ARG_NONE, &rewrites_all, "Write every day again", NULL },
  { "bag", 0, 0, G_OPTION_ARG_NONE, &as_bag, "Write a BagIt bag", NULL },
  { "package", 0, 0, G_OPTION_ARG_NONE, &as_package, "Write plain files and an index page", NULL },
  { NULL },
};

static gboolean
export_tables (NewsStore *store, const char *where, GError **error)
{
  NewsExportTally tally = { 0 };
  if (!news_export_hive (store, where, rewrites_all, &tally, error))
    return FALSE;
  printf ("Days: %u written, %u removed, %u unchanged. Items written: %" G_GUINT64_FORMAT "\n",
          tally.days_written, tally.days_removed, tally.days_kept, tally.items_written);
  return TRUE;
}

static gboolean
export_items (NewsStore *store, const char *dir, char **words, GError **error)
{
  g_autofree char *query = *words != NULL ? g_strstrip (g_strjoinv (" ", words)) : NULL;
  guint64 count = 0;
  if (!(as_bag ? news_bag_write (store, dir, query, &count, error)
               : news_package_write (store, dir, query ?: "", &count, error)))
    return FALSE;
  printf ("Items written: %" G_GUINT64_FORMAT "\n", count);
  return TRUE;
}

static gboolean
check_export (const NewsCall *call, GError **error)
{
  if (g_str_has_prefix (call->args[0], " -"))
    return news_fail (error, NEWS_ERROR_USAGE, "Unknown option%s", call->args[0]);
  if (as_bag && as_package)
    return news_fail (error, NEWS_ERROR_USAGE, "Choose one of --bag and --package");
  if (as_bag || as_package ? rewrites_all : call->n_args > 1)
    return news_fail (error, NEWS_ERROR_USAGE,
                      "A query goes only with --bag or --package, and --full only without them");
  return TRUE;
}

static gboolean
run_export (NewsCall *call, GError **error)
{
  return as_bag || as_package ? export_items (call->store, call->args[0], call->args + 1, error)
                              : export_tables (call->store, call->args[0], error);
}

NEWS_COMMAND (export, run_export, "DIR | --bag DIR [QUERY] | --package DIR [QUERY]", 1, NEWS_ANY,
              description, options, .flags = NEWS_TAKES_QUERY, .check = check_export);
