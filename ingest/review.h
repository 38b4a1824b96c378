/* The trash and the quarantine. Each call is one transaction of its own, all or nothing.
 * @items hold gint64. */
#pragma once

#include "catalogue/items.h"

gboolean news_trash (NewsStore *store, const GArray *items, GError **error);

/* Takes items out of the trash or the quarantine. A released item is not held again for the same
 * matches. */
gboolean news_bring_back (NewsStore *store, NewsState from, const GArray *items, GError **error);

/* Removes items for good, and frees their space. Each must be held in the state @from. */
gboolean news_purge (NewsStore *store, NewsState from, const GArray *items, GError **error);

/* Applies today's rules to all that is stored, in batches, and counts the items newly held. */
gboolean news_quarantine_apply (NewsStore *store, guint *held, GError **error);
