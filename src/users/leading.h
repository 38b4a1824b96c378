/* What leads the news: headlines and hot pictures. Both are worked out when asked for, among the
 * visible items of @within (NULL: all), and give items (gint64), the best first. To narrow by
 * keyword, pass a query's items. */
#pragma once

#include "catalogue/items.h"

#define NEWS_HEADLINE_COUNT 20
#define NEWS_HOT_PICTURE_COUNT 50

/* The top item of each leading event of the latest days that have news. */
GArray *news_headlines (NewsStore *store, const NewsSet *within, guint limit, GError **error);

/* The top item of every event that has one of @items, by stars and coverage, whatever its age.
 * @mentions has, by item, how often it mentions what was asked for. */
GArray *news_events_by_weight (NewsStore *store, const NewsSet *items, GHashTable *mentions,
                               GError **error);

/* The pictures most opened and found lately. users/habits.h does the counting. */
GArray *news_hot_pictures (NewsStore *store, const NewsSet *within, guint limit, GError **error);
