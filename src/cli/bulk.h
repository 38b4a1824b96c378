/* What `edit`, `rm` and `restore` share when they are given a query. */
#pragma once

#include "cli/command.h"
#include "ingest/mending.h"

extern NewsBulk news_given_bulk;

/* clang-format off */
#define NEWS_BULK_OPTIONS(help) \
  { "query", 0, 0, G_OPTION_ARG_STRING, &news_given_bulk.query, help, "QUERY" }, \
  { "dry-run", 0, 0, G_OPTION_ARG_NONE, &news_given_bulk.is_dry_run, \
    "With --query: list the items, and change nothing", NULL }
/* clang-format on */

/* Checks those options. @has_ids says whether items were named in another way. */
gboolean news_bulk_check (const NewsCall *call, gboolean has_ids, GError **error);

/* Tells what was @done ("moved to the trash"), or would be. Passes @succeeded on. */
gboolean news_bulk_report (NewsCall *call, const char *done, gboolean succeeded);
