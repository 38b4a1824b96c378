/* The feeds that are polled, and what has been taken from them. Functions with no GError leave a
 * fault sticking, so that the transaction cannot commit. */
#pragma once

#include "db/store.h"

typedef struct
{
  gint64 feed;
  char *origin; /* the address as it was added */
  char *url;    /* the same after permanent redirects */
  char *login;  /* "user:password", percent-encoded; this and the texts below may be NULL */
  char *name;
  char *folder;
  char *schedule;
  char *zone; /* the publisher's, for news_zone_parse() */
  gboolean by_owner;
  gboolean wants_pages;
  gboolean wants_enclosures;

  /* What polling has learnt. Times are Unix times, or 0. */
  char *etag;
  char *modified;
  gint64 due;
  gint64 not_before; /* as the server asked */
  gint64 answered;
  gint64 had_news;
  gint64 failures; /* in a row */
  gboolean is_gone;
  gint64 entries;
  char *problem; /* of the last poll; with no failures, of one of its entries or links */
} NewsFeed;

void news_feed_free (NewsFeed *feed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsFeed, news_feed_free)

/* Returns: (transfer full): every NewsFeed, oldest first. */
GPtrArray *news_feeds_list (NewsStore *store, GError **error);
NewsFeed *news_feed_load (NewsStore *store, gint64 feed, GError **error);

/* The feed that was added as @url or has moved there, or 0. */
gint64 news_feed_of_url (NewsStore *store, const char *url);

/* Returns: (transfer full): the numbers of the feeds that have a poll or a link due. */
GArray *news_feeds_due (NewsStore *store, gint64 now, GError **error);

/* Saves the fields above `etag`, makes the feed due, and numbers it if it is new. */
void news_feed_save_choices (NewsStore *store, NewsFeed *feed);

/* Saves the rest and `url`; and `name`, if the feed has none. */
void news_feed_save_progress (NewsStore *store, const NewsFeed *feed);

/* Its items stay. This is a transaction of its own; an unknown feed is NEWS_ERROR_NOT_FOUND. */
gboolean news_feed_remove (NewsStore *store, gint64 feed, GError **error);

/* An entry is known by two texts, of which only hashes are kept. */
typedef struct
{
  char *identity;
  char *wording;
  gboolean is_alone; /* no other entry of this poll has its id, so it is the story's present text */
} NewsEntryKey;

/* FALSE if it was filed in this wording, or in any and then trashed or purged. */
gboolean news_feed_entry_is_wanted (NewsStore *store, const NewsEntryKey *key);
void news_feed_entry_remember (NewsStore *store, const NewsEntryKey *key, gint64 item);

/* An enclosure or article page that is still to be fetched. */
typedef struct
{
  char *url;
  gint64 item; /* the entry's */
  gint64 version;
  gboolean is_page;
  gint64 due;
  gint64 failures;
  gboolean is_set_aside; /* tried again only once it is revived */
} NewsLink;

void news_link_free (NewsLink *link);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsLink, news_link_free)

/* Adds or replaces @link, unless it is an enclosure that was fetched before. */
void news_link_queue (NewsStore *store, gint64 feed, const NewsLink *link);

/* Both take it off the queue. After the second it is never queued again, or if it @may_change,
 * not for this entry. */
void news_link_drop (NewsStore *store, const NewsLink *link);
void news_link_finish (NewsStore *store, const NewsLink *link, gboolean may_change);

/* Makes all of the feed's links due. This is a transaction of its own. */
gboolean news_links_revive (NewsStore *store, gint64 feed, GError **error);

/* Returns: (transfer full) (nullable): the newest link that is due. Those of hidden entries wait.
 */
NewsLink *news_link_next (NewsStore *store, gint64 feed, gint64 now);
gint64 news_links_count (NewsStore *store, gint64 feed, gboolean set_aside);
