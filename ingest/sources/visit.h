/* One visit to a feed, on one thread: its document, then its links.
 *
 * What is fetched is read in the pipeline's confined processes, and filed here in the transaction
 * that also records it. So after a crash nothing is missing or filed twice. */
#pragma once

#include "ingest/pipeline/pipeline.h"
#include "ingest/sources/poller.h"
#include "net/fetch.h"

typedef struct
{
  NewsStore *store;
  NewsPipeline *pipeline; /* in the mode PREPARE */
  const int *cancelled;
  NewsFeed *feed;
  GPtrArray *trusted_hosts; /* those that may be private */
  CURLSH *connections;
  NewsFiler *filer;   /* made on first use */
  gint64 pause_until; /* Unix time, if a server has asked for a pause */
  char *paused_host;
  NewsPollReport report;
} NewsFeedVisit;

static inline gint64
news_unix_now (void)
{
  return g_get_real_time () / G_USEC_PER_SEC;
}

/* Adds "URL: why" to the report's notes, and makes it the feed's problem. */
void news_feed_visit_note (NewsFeedVisit *visit, const char *url, const char *why);

/* Begins a batch of the visit's filer. */
gboolean news_feed_visit_begin (NewsFeedVisit *visit, GError **error);

/* download.c */

typedef struct
{
  const char *url;
  const char *const *headers; /* nullable */
  gboolean is_large;          /* it goes to a file, and has the limits of an enclosure */

  /* Set by news_download(). */
  NewsResponse *response; /* the last one, whatever its status */
  gboolean is_gone;       /* the answer is 410, and no temporary redirect led to it */
  char *moved_to;         /* where permanent redirects alone led, or NULL */
  char *path;
} NewsDownload;

void news_download_clear (NewsDownload *download);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsDownload, news_download_clear)

/* Succeeds for 2xx, and for 304 if there are headers. A failure that may pass is
 * NEWS_ERROR_UNAVAILABLE. */
gboolean news_download (NewsFeedVisit *visit, NewsDownload *download, GError **error);

/* Returns: (transfer full): the analysed and staged stories in a download; freeing one discards
 * its files. @format may be NULL. */
GPtrArray *news_download_read (NewsFeedVisit *visit, const NewsDownload *download,
                               const char *format, GError **error);

/* entries.c */

/* Files what is new or changed in a feed's document, and queues its links. */
gboolean news_entries_take (NewsFeedVisit *visit, const NewsDownload *document, GError **error);

/* links.c */

/* Gives @entry the text of the page at its address, if that is the longer. */
gboolean news_entry_fill_from_page (NewsFeedVisit *visit, NewsRecord *entry, const char *url,
                                    GError **error);

/* Queues @link for a later try, or sets it aside. Call it in a transaction. */
void news_link_failed (NewsFeedVisit *visit, NewsLink *link, const GError *cause);

/* Fetches at most @limit links that are due. Fails only if the store does. */
gboolean news_links_fetch (NewsFeedVisit *visit, guint limit, GError **error);

/* visit.c */

/* Fills in the report, and saves what was learnt about the feed. Fails only if the store does. */
gboolean news_feed_visit_run (NewsFeedVisit *visit, NewsPollUrge urge, guint max_links,
                              GError **error);
