/* The counting behind hot pictures. */
#pragma once

#include "db/store.h"

#define NEWS_POINTS_FOR_OPEN 3
#define NEWS_POINTS_FOR_HIT 1

gboolean news_is_picture (NewsStore *store, gint64 item);

/* Passes over the items that are no pictures. */
void news_pictures_count (NewsStore *store, const gint64 *items, guint n_items, int points);
