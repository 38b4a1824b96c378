/* How a story's text opens: front matter, then a dateline, then the lead. */
#pragma once

#include <glib.h>

/* Places in the body, in this order. Any stretch may be empty. */
typedef struct
{
  const char *front; /* a repeated headline, bylines, credits, captions, time stamps */
  const char *dateline; /* "LONDON, March 2 (Reuters) - ", "新华社北京3月2日电（记者 李明）" */
  const char *lead; /* the first real sentence */
} NewsOpening;

/* @title: (nullable). A body with no real sentence has its lead where it starts. */
NewsOpening news_opening_find (const char *body, const char *title);

/* Returns: (transfer full) (nullable): whole sentences from @lead, about a short paragraph. */
char *news_opening_abstract (const char *lead, const char *title);

/* Returns: (transfer full) (nullable): a headline for a story that states none. */
char *news_opening_headline (const NewsOpening *opening);
