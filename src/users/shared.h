/* What the modules in this folder share. */
#pragma once

#include "db/db.h"
#include "db/set.h"

/* news_query_items() for a query's text. */
NewsSet *news_text_query_items (NewsStore *store, const char *text, const NewsSet *within,
                                GError **error);

/* Checks a name or query that is to be kept: one line of UTF-8, not blank. */
gboolean news_check_line (const char *what, const char *text, GError **error);
gboolean news_check_query (const char *text, GError **error);

typedef struct
{
  gint64 item;
  double score;
} NewsScored;

/* Returns: (transfer full): the items (gint64) of the best @limit NewsScored, which it sorts. The
 * later arrival wins a tie. */
GArray *news_scored_best (GArray *scored, guint limit);
