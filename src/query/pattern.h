/* A word or phrase of a query, and how it is found in a text. */
#pragma once

#include "base/positions.h"
#include "base/tokens.h"

#define NEWS_ANY_CASE 0xf

/* What one token of the text must be. */
typedef struct
{
  GArray *ranges;  /* NewsTermRange, ascending */
  char *prefix;    /* decides where a range is not exact */
  gboolean joined; /* no gap may precede it */
  guint cases;     /* a bit for each NewsLetterCase that it may have */
  char *written;   /* its very letters, where its case does not tell them; else NULL */
  guint common;    /* the common word that it asks for, in all its forms; else 0 */
} NewsPatternSlot;

typedef struct
{
  NewsPatternSlot *slots;
  guint n_slots;
} NewsPattern;

typedef enum
{
  NEWS_PATTERN_AS_WRITTEN = 0,
  NEWS_PATTERN_INFLECTED = 1 << 0,
  NEWS_PATTERN_EXACT = 1 << 1, /* in that case, with those accents */
} NewsPatternFlags;

/* A word before "*" is a prefix. Returns: (nullable): NULL if @text is only punctuation. */
NewsPattern *news_pattern_new (const char *text, NewsPatternFlags flags);

/* For a lookup of all these NewsTerms, which are no words. */
NewsPattern *news_pattern_of_terms (const GArray *terms);
void news_pattern_free (NewsPattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsPattern, news_pattern_free)

/* Whether it is one word, character or pair of either in any case, so that no position matters. */
gboolean news_pattern_is_one_term (const NewsPattern *pattern);

/* The tokens at which a pattern was found. */
typedef struct
{
  NewsPosition first;
  NewsPosition last;
} NewsSpan;

void news_spans_sort (GArray *spans);

/* The fewest tokens from the end of a span to the start of one in the other array, so 1 for
 * neighbours. Both are sorted. Spans that overlap do not count. */
guint64 news_spans_distance (const GArray *one, const GArray *other);

/* Moves *@at forward to the first of @text's @tokens at which the pattern matches. */
gboolean news_pattern_find (const NewsPattern *pattern, const char *text, const GArray *tokens,
                            guint *at);

/* @text may be NULL, here and above. */
gboolean news_pattern_is_in (const NewsPattern *pattern, const char *text);
