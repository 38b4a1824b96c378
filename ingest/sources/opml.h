/* Lists of feeds as other readers exchange them. */
#pragma once

#include "ingest/sources/feeds.h"

typedef struct
{
  NewsStore *store;
  NewsFeedWish choices; /* for every feed, but for its address, name and folder */
  guint added;
  guint known;     /* these stay as they are */
  json_t *refused; /* an array, which gets {"url", "reason"} for each of the rest */
} NewsOpmlImport;

/* Adds a feed for each outline with an xmlUrl, in the caller's transaction. Ill-formed XML is read
 * as far as it makes sense. */
gboolean news_opml_import (NewsOpmlImport *import, GBytes *bytes, GError **error);

/* Returns: (transfer full): OPML 2.0 for the NewsFeeds in @feeds, which it sorts by folder. */
char *news_opml_write (NewsStore *store, GPtrArray *feeds, gboolean with_secrets);
