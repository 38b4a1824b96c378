/* Lists of feeds as other readers exchange them. */
#pragma once

#include "ingest/sources/feeds.h"

/* The wish has its `url`, `name` and `folder`, which are borrowed. */
typedef void (*NewsOpmlFunc) (NewsFeedWish wish, gpointer data);

/* Calls @func for each outline with an xmlUrl. Ill-formed XML is read as far as it makes sense. */
gboolean news_opml_read (GBytes *bytes, NewsOpmlFunc func, gpointer data, GError **error);

/* Returns: (transfer full): OPML 2.0 for the NewsFeeds in @feeds, which it sorts by folder. */
char *news_opml_write (NewsStore *store, GPtrArray *feeds, gboolean with_secrets);
