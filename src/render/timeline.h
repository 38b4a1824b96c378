/* A story told in one page of text. */
#pragma once

#include "catalogue/stories.h"

/* @events (gint64) are those of @story to tell, in time order. Of many, the first, the last and the
 * largest are told. */
GBytes *news_story_timeline (NewsStore *store, const NewsStory *story, const GArray *events,
                             GError **error);
