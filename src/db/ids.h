/* Public names for row numbers. Each store shuffles them with a key of its own, so that they
 * need no index, never repeat, and do not look like counters. */
#pragma once

#include "db/store.h"

typedef struct
{
  char text[9];
} NewsId;

/* Six lower-case letters and digits; eight hex digits, for each of the other two. */
NewsId news_item_id (NewsStore *store, gint64 item);
NewsId news_event_connector (NewsStore *store, gint64 event);
NewsId news_story_id (NewsStore *store, gint64 story);

/* Give 0 for text of the wrong shape; the row need not exist. */
gint64 news_item_from_id (NewsStore *store, const char *id);
gint64 news_event_from_connector (NewsStore *store, const char *connector);
gint64 news_story_from_id (NewsStore *store, const char *id);
