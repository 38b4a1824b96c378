/* What a report can be broken down by: each facet, or each of its named levels. */
#pragma once

#include "base/fields.h"

typedef struct
{
  const char *name;
  const char *chinese;
  NewsFacet facet; /* NONE for events and stories */
  guint level;     /* of a facet with levels, from 1 */
  const char *key; /* in a query */
} NewsDimension;

#define NEWS_CITY_LEVEL 3
#define NEWS_STORY_LEVEL 1 /* with no facet */

/* Those of each facet, then the event and the story, up to one with no name. */
const NewsDimension *news_dimensions (void);

/* By its name in either language, or by a key of queries; else NULL. */
const NewsDimension *news_dimension_find (const char *name);
