/* Stars: a user's value wins, then the wire's urgency, then the event's coverage. */
#pragma once

#include "catalogue/events.h"
#include "catalogue/items.h"

/* The stars for a stated value and an urgency, either of which may be 0; 0 if both are. */
int news_stars_stated (int stars, int urgency);

/* The same over an item's correction and all its versions. */
int news_stars_of_item (NewsStore *store, gint64 item, gint64 shown_version);

int news_stars_for_coverage (const NewsEvent *event);

/* Returns: (transfer full): why the item has its stars. @event may be NULL. */
char *news_stars_reason (NewsStore *store, const NewsEntry *entry, const NewsEvent *event);
