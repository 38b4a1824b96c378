/* Polls feeds, several at once, and fetches their enclosures and pages. */
#pragma once

#include "base/thread.h"
#include "ingest/sources/feeds.h"

typedef enum
{
  NEWS_POLL_DUE,    /* only if its time has come */
  NEWS_POLL_NOW,    /* unless it is gone, or its server has asked for a pause */
  NEWS_POLL_FORCED, /* even then, and with every link that has failed */
} NewsPollUrge;

typedef struct
{
  const NewsFeed *feed; /* as the poll left it; NULL if it could not be loaded */
  gboolean was_asked;
  guint entries; /* new or changed */
  guint pages;
  guint enclosures;
  GPtrArray *notes; /* nullable; why single entries and links were left out */
  GError *error;
} NewsPollReport;

/* Runs on another thread, for one feed at a time. */
typedef void (*NewsPollFunc) (const NewsPollReport *report, gpointer data);

/* Polls the feeds with these numbers (gint64), and returns when all is filed. */
void news_feeds_poll (const char *store_dir, const GArray *feeds, NewsPollUrge urge,
                      NewsPollFunc func, gpointer data);

/* The service that polls whatever is due. */
gboolean news_feeds_follow (NewsStore *store, NewsStop *stop, GError **error);
