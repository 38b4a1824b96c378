/* Holds: why an item is hidden. It may have one of each state, and shows when none is left. */
#pragma once

#include "catalogue/items.h"
#include "catalogue/standing.h"

typedef struct
{
  gint64 item;
  NewsState state;
  gint64 at;    /* Unix time */
  gint64 until; /* an embargo's end, or 0 */
  char *reason; /* nullable; the quarantine's rules that matched, or a NEWS_DOUBT */
} NewsHold;

void news_hold_free (NewsHold *hold);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsHold, news_hold_free)

/* NEWS_ERROR_NOT_FOUND if the item has no such hold. */
NewsHold *news_hold_load (NewsStore *store, gint64 item, NewsState state, GError **error);

/* Returns: (transfer full): the NewsHolds of one state, by item. */
GPtrArray *news_holds_list (NewsStore *store, NewsState state, GError **error);

/* Replaces any hold of that state. A fault sticks. */
void news_hold_put (NewsStore *store, const NewsHold *hold);

/* Returns whether there was one. */
gboolean news_hold_lift (NewsStore *store, gint64 item, NewsState state);

/* Gives the item the embargo and withdrawal that its versions amount to, and no other. */
void news_holds_follow (NewsStore *store, gint64 item, const NewsStanding *standing);

/* Returns: (transfer full): the NewsHolds that stand because an order or a time cannot be told. */
GPtrArray *news_holds_in_doubt (NewsStore *store, GError **error);

/* Ends the embargoes and begins the withdrawals whose time has come, in a transaction of its own if
 * there are any. */
gboolean news_holds_end_due (NewsStore *store, GError **error);

/* The Unix time of the next of those, or 0. */
gint64 news_holds_next_end (NewsStore *store);

/* "visible", "trashed", "quarantined", "embargoed", "withdrawn", "purged". */
const char *news_state_name (NewsState state);
