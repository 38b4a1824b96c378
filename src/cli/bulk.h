/* What `edit`, `rm` and `restore` share when they are given a query. */
#pragma once

#include "cli/command.h"
#include "ingest/mending.h"

/* clang-format off */
#define NEWS_BULK_OPTIONS(query, bulk, help) \
  { "query", 0, 0, G_OPTION_ARG_STRING, &(query), help, "QUERY" }, \
  { "dry-run", 0, 0, G_OPTION_ARG_NONE, &(bulk).is_dry_run, \
    "With --query: list the items, and change nothing", NULL }
/* clang-format on */

/* After news_call_parse(): gives @bulk its @query, which may be NULL, and opens the store.
 * @has_ids says whether items were named in another way. */
gboolean news_bulk_begin (NewsCall *call, NewsBulk *bulk, const char *query, gboolean has_ids,
                          GError **error);

/* Tells what was @done ("moved to the trash"), or would be. Passes @succeeded on. */
gboolean news_bulk_report (NewsCall *call, const NewsBulk *bulk, const char *done,
                           gboolean succeeded);
