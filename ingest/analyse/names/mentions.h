/* Finding names in text, at a cost that is linear in the text. */
#pragma once

#include <glib.h>

typedef enum
{
  NEWS_MENTION_PERSON,
  NEWS_MENTION_PLACE,
  NEWS_MENTION_ORGANISATION,
  NEWS_MENTION_HINT, /* points to a place without naming it: "French", 北京大学, 国务院 */
} NewsMentionKind;

typedef struct
{
  const char *text; /* within the text searched */
  guint32 length;
  NewsMentionKind kind;
  const char *key;    /* if it is one of the item's main people or organisations */
  guint64 hash;       /* of the name to look up: that of "Gaza" for "North Gaza" */
  guint64 with_title; /* of the name with the title beside it, "Pope Francis"; or 0 */
  gboolean sure;      /* enough for an unlisted name to be filed */
  gboolean whole;     /* likely, and rightly cut; sure if the text also uses its surname */
  gboolean cued;      /* a title, or what it says or does, stands beside it */
  gboolean credit;    /* a byline, or the agency that reports */
  gboolean ordinary;  /* all its words are ordinary ones */
  gboolean official;  /* its main word is one such as "Ministry" */
  gboolean typed;     /* it has a word that says what kind of body it is */
} NewsMention;

/* A text's mentions, in order. Those that start before @body are in the headline, and those before
 * @rest in the lead. */
typedef struct
{
  GArray *all;       /* NewsMention */
  const char *start; /* of the headline, which a line end follows */
  const char *body;
  const char *rest;
  const char *end;
} NewsMentions;

/* How much a mention counts towards its name being one of the main ones. */
static inline guint
news_mention_weight (const NewsMentions *mentions, const NewsMention *mention)
{
  return mention->text < mentions->body ? 3 : mention->text < mentions->rest ? 2 : 1;
}

/* Holds the working memory. Not thread-safe. */
typedef struct NewsNameFinder NewsNameFinder;

/* @own: (nullable): the user's names of people, by pointer to hash; it must outlive the finder. */
NewsNameFinder *news_name_finder_new (GHashTable *own);
void news_name_finder_free (NewsNameFinder *finder);

/* Replaces the contents of @mentions. @language: (nullable) */
void news_name_finder_find (NewsNameFinder *finder, const char *text, const char *language,
                            GArray *mentions);
