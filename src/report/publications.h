/* When each source published a report's items. A copy has a source and a date of its own. */
#pragma once

#include "report/facts.h"

typedef struct
{
  guint32 source; /* in `sources` */
  guint32 next;   /* of the same item, or 0 */
  int day;        /* since 1970 */
  guint32 item;
  gint64 version; /* or 0 if the date is a correction */
  gint64 moment;  /* as news_date_to_unix() gives it */
} NewsPublication;

typedef struct
{
  GArray *all;     /* NewsPublication, of those with a source and a date; the first is unused */
  guint32 *first;  /* by item */
  GArray *sources; /* NewsMember */
  GStringChunk *keys;
} NewsPublications;

/* With the user's corrections of source and date. */
NewsPublications *news_publications_load (NewsFacts *facts);
void news_publications_free (NewsPublications *publications);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsPublications, news_publications_free)

/* The date as it was stated. It reads the story, which costs several microseconds. */
NewsDate news_publication_date (NewsStore *store, const NewsPublication *publication);
