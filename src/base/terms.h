/* The words of a story as the search index takes them. */
#pragma once

#include "base/story.h"

/* Returns: (transfer full): from found.title, found.abstract and body. The same text always gives
 * the same terms. */
GBytes *news_terms_of_story (const NewsStory *story);
