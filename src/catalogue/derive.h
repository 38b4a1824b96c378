/* An item's row, tags and history entry, derived from its versions, corrections and holds.
 * Whatever changes one of those ends in news_item_refresh() or one of these calls. Inside the store
 * only. */
#pragma once

#include "catalogue/items.h"

/* Makes the row of the next @item, which has its versions. @record is that of @version. */
void news_derive_new (NewsStore *store, gint64 item, gint64 version, const NewsRecord *record,
                      gint64 event);

/* Cheaper, for a change that leaves the record alone: its holds, its event or that event's stars.
 * @event may be 0 for the one that it is in. */
void news_derive_state (NewsStore *store, gint64 item, gint64 event);

/* Likewise, when its versions that are newer than @after add only their number and their sources.
 */
void news_derive_reprints (NewsStore *store, gint64 item, gint64 after);

/* Takes the item out of the catalogue and its tags' sets. */
void news_derive_removal (NewsStore *store, gint64 item);

/* A visible item enters or leaves @event. It must leave with the values that it entered with. */
void news_derive_event_member (NewsStore *store, gint64 item, gint64 event, NewsType type, int day,
                               const GArray *tags, gboolean is_member);

/* Has the commit derive the event's name, days and coverage. */
void news_derive_event_later (NewsStore *store, gint64 event);

/* The same, trusting nothing that was derived before. */
void news_derive_event_afresh (NewsStore *store, gint64 event);

/* Does so now, if it is due. */
void news_derive_event_now (NewsStore *store, gint64 number);

/* The same for a story's name, and whether it is listed. */
void news_derive_story_later (NewsStore *store, gint64 story);
void news_derive_story_now (NewsStore *store, gint64 story);

/* For derive-event.c, which knows when a story is due. */
void news_derive_story (NewsStore *store, gint64 story);
