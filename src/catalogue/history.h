/* The history: one entry for each change to an item, in the order of their commits. Mounts,
 * subscriptions and exports follow it, and reports replay it. */
#pragma once

#include "catalogue/items.h"

/* The number of the last change, to any item or to this one; or 0. */
gint64 news_history_last (NewsStore *store);
gint64 news_item_last_change (NewsStore *store, gint64 item);

/* Adds an entry for each visible item of an event or story, when what is said of that changes. */
void news_history_note_event (NewsStore *store, gint64 event);
void news_history_note_story (NewsStore *store, gint64 story);
