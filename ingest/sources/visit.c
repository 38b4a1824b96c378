#include "ingest/sources/visit.h"

#include "base/schedule.h"
#include "ingest/sources/address.h"

#define DAY (24 * 3600)
#define LONGEST_FIRST_BACK_OFF 1800
#define SHORTEST_WEB_INTERVAL 300

void
news_feed_visit_note (NewsFeedVisit *visit, const char *url, const char *why)
{
  g_autofree char *shown = news_address_show (visit->store, url);
  g_autofree char *note = g_strjoin (": ", shown, why, NULL);
  news_texts_add (&visit->report.notes, note);
  if (visit->feed->failures == 0)
    news_text_replace (&visit->feed->problem, g_steal_pointer (&note));
}

/* Where a feed has moved to was not the user's choice, so only its origin counts. */
static gboolean
find_trusted_hosts (NewsFeedVisit *visit, GError **error)
{
  g_autoptr (GPtrArray) feeds = news_feeds_list (visit->store, error);
  for (guint i = 0; feeds != NULL && visit->feed->by_owner && i < feeds->len; i++)
    {
      const NewsFeed *feed = feeds->pdata[i];
      char *host = feed->by_owner ? news_url_host (feed->origin, NULL) : NULL;
      if (host != NULL)
        g_ptr_array_add (visit->trusted_hosts, host);
    }
  return feeds != NULL;
}

static gint64
seconds_to_next_poll (const NewsFeedVisit *visit, gint64 now)
{
  const NewsFeed *feed = visit->feed;
  gint64 next;
  if (feed->schedule == NULL || !news_schedule_next (feed->schedule, now, &next, NULL))
    next = now
           + MIN (news_settings_number (news_store_settings (visit->store), "feed.interval"),
                  G_MAXINT);
  gint64 seconds = MAX (next - now, feed->by_owner ? 1 : SHORTEST_WEB_INTERVAL);
  if (feed->failures == 0)
    return seconds;
  return MIN (MIN (seconds, LONGEST_FIRST_BACK_OFF) << MIN (feed->failures, 20), DAY);
}

static void
note_success (NewsFeed *feed, const NewsDownload *download)
{
  const NewsResponse *response = download->response;
  feed->answered = news_unix_now ();
  if (download->moved_to != NULL)
    news_text_replace (&feed->url, g_strdup (download->moved_to));
  if (response->status == 304)
    return;
  news_text_replace (&feed->etag, g_strdup (g_hash_table_lookup (response->headers, "etag")));
  news_text_replace (&feed->modified,
                     g_strdup (g_hash_table_lookup (response->headers, "last-modified")));
}

static void
ask_feed (NewsFeedVisit *visit)
{
  NewsFeed *feed = visit->feed;
  GError **error = &visit->report.error;
  g_autoptr (GPtrArray) headers = g_ptr_array_new_null_terminated (3, g_free, TRUE);
  g_ptr_array_add (headers, g_strdup ("Accept: application/atom+xml, application/rss+xml, "
                                      "application/feed+json, application/xml;q=0.9, */*;q=0.8"));
  if (feed->etag != NULL)
    g_ptr_array_add (headers, g_strconcat ("If-None-Match: ", feed->etag, NULL));
  if (feed->modified != NULL)
    g_ptr_array_add (headers, g_strconcat ("If-Modified-Since: ", feed->modified, NULL));

  gint64 failures = feed->failures;
  feed->failures = 0;
  g_autofree char *earlier_problem = g_steal_pointer (&feed->problem);
  g_auto (NewsDownload) download = { feed->url, (const char *const *) headers->pdata };
  gboolean arrived = news_download (visit, &download, error);
  feed->not_before = visit->pause_until;
  feed->is_gone = download.is_gone;
  if (arrived && (download.response->status == 304 || news_entries_take (visit, &download, error)))
    note_success (feed, &download);
  else
    {
      feed->failures = failures + 1;
      news_text_replace (&feed->problem, g_strdup ((*error)->message));
    }
  /* Why a link was left out is worth knowing until the feed has more news. */
  if (feed->problem == NULL && failures == 0 && visit->report.entries == 0)
    feed->problem = g_steal_pointer (&earlier_problem);

  gint64 now = news_unix_now ();
  feed->entries += visit->report.entries;
  if (visit->report.entries > 0)
    feed->had_news = now;
  feed->due = MAX (now + seconds_to_next_poll (visit, now), feed->not_before);
}

static gboolean
is_to_be_asked (const NewsFeed *feed, NewsPollUrge urge)
{
  return urge == NEWS_POLL_FORCED
         || (!feed->is_gone
             && (urge == NEWS_POLL_DUE ? feed->due : feed->not_before) <= news_unix_now ());
}

/* A poll that was stopped says nothing about the feed, and is made again. */
static gboolean
save (NewsFeedVisit *visit, GError **error)
{
  if (g_atomic_int_get (visit->cancelled))
    return TRUE;
  if (!news_store_begin (visit->store, error))
    return FALSE;
  news_feed_save_progress (visit->store, visit->feed);
  return news_store_commit (visit->store, error);
}

gboolean
news_feed_visit_run (NewsFeedVisit *visit, NewsPollUrge urge, guint max_links, GError **error)
{
  if (!find_trusted_hosts (visit, error)
      || (urge == NEWS_POLL_FORCED && !news_links_revive (visit->store, visit->feed->feed, error)))
    return FALSE;
  visit->report.was_asked = is_to_be_asked (visit->feed, urge);
  if (visit->report.was_asked)
    {
      ask_feed (visit);
      if (!save (visit, error))
        return FALSE;
    }
  g_autofree char *problem = g_strdup (visit->feed->problem);
  return news_links_fetch (visit, max_links, error)
         && (g_strcmp0 (problem, visit->feed->problem) == 0 || save (visit, error));
}
