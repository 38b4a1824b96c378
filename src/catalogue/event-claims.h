/* The names that items state for their events. A claim names an event only while its item is
 * visible, and goes, with the key that it made, when the item is purged. */
#pragma once

#include "db/store.h"

/* Returns: (transfer full): the event key for a name that a file or a user gave. */
char *news_event_key_of_name (const char *name);

/* Records that @item states @name for the event that it is in, and pins that event. The name's key
 * leads there unless it is taken. */
void news_event_claim (NewsStore *store, gint64 item, const char *name);

/* For an item that a user has moved: what it states names no event from now on. */
void news_event_claims_void (NewsStore *store, gint64 item);

/* The rest is for deriving events. */

/* @event: the one in which @item is now visible, or 0. */
void news_event_claims_follow (NewsStore *store, gint64 item, gint64 event);

/* Returns: (transfer full) (nullable): @present if a visible item states it, else another's. */
char *news_event_claimed_name (NewsStore *store, gint64 event, const char *present);

/* Format 1 did not record who gave a name. Makes the claims of the items that state @name, and
 * returns whether there are any. */
gboolean news_event_claims_recover (NewsStore *store, gint64 event, const char *name);
