/* Choosing the feeds to follow, and describing them. Nothing here uses the network. */
#pragma once

#include "base/json.h"
#include "ingest/sources/feed-table.h"

typedef struct
{
  const char *url;      /* may hold a user and password */
  const char *name;     /* nullable; the feed's own title is taken at the first poll */
  const char *folder;   /* nullable */
  const char *zone;     /* nullable; "" takes it away */
  const char *schedule; /* nullable, for the setting feed.interval; see base/schedule.h */
  gboolean wants_pages;
  gboolean skips_enclosures;
  gboolean by_owner;  /* FALSE for a web account, whose feed reaches public addresses alone */
  gboolean keeps_old; /* a feed that is there already is NEWS_ERROR_EXISTS, and stays as it is */
} NewsFeedWish;

/* Adds a feed, or gives one that is there already the new choices; only the owner may do that.
 * It is due at once. Returns its number, or 0. Call it in a transaction. */
gint64 news_feed_add (NewsStore *store, const NewsFeedWish *wish, GError **error);

/* Checks and saves the choices of a feed that was loaded in this transaction. It is due at once,
 * unless its server has asked for a pause. */
gboolean news_feed_change (NewsStore *store, NewsFeed *feed, GError **error);

/* The feed with this number, address or name, or 0 with NEWS_ERROR_NOT_FOUND or _USAGE. */
gint64 news_feed_find (NewsStore *store, const char *text, GError **error);

/* "new", "active", "quiet", "failing" or "dead". */
const char *news_feed_state (const NewsFeed *feed);

/* Returns: (transfer full): a feed as `feed list --json` prints it, with no password. */
json_t *news_feed_json (NewsStore *store, const NewsFeed *feed);

/* A section of `status`. */
gboolean news_feeds_describe (NewsStore *store, json_t *status, json_t *problems, GError **error);
