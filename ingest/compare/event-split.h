/* Splitting an event that has turned out to be two.
 *
 * The first reports of two look-alike happenings, such as two quakes in one country, often join.
 * Once each has a few reports, they resemble their own kind much more than the other. */
#pragma once

#include "db/store.h"

/* Looks at @event, which has just grown, and may move some of its items to new ones. Its first
 * item keeps the connector. An event that a user or a source has shaped is left alone, and so is a
 * large one, which bounds the cost. */
gboolean news_event_split_review (NewsStore *store, gint64 event, float threshold, GError **error);
