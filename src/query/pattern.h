/* A word or phrase of a query, and how it is found in a text. */
#pragma once

#include "base/tokens.h"

/* What one token of the text must be. */
typedef struct
{
  GArray *ranges;  /* NewsTermRange, ascending */
  char *prefix;    /* decides where a range is not exact */
  gboolean joined; /* no gap may precede it */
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
} NewsPatternFlags;

/* A word before "*" is a prefix. Returns: (nullable): NULL if @text is only punctuation. */
NewsPattern *news_pattern_new (const char *text, NewsPatternFlags flags);
void news_pattern_free (NewsPattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsPattern, news_pattern_free)

/* Moves *@at forward to the first of @text's @tokens at which the pattern matches. */
gboolean news_pattern_find (const NewsPattern *pattern, const char *text, const GArray *tokens,
                            guint *at);

/* A text that is split into tokens only as far as is needed, and once for all patterns. */
typedef struct
{
  NewsScanner scanner;
  GArray *tokens; /* NULL before the first search; the caller frees it */
  gboolean has_ended;
} NewsScannedText;

/* @scanned starts zeroed, and stays with one @text. */
gboolean news_pattern_is_in_scanned (const NewsPattern *pattern, const char *text,
                                     NewsScannedText *scanned);

/* @text may be NULL, here and above. */
gboolean news_pattern_is_in (const NewsPattern *pattern, const char *text);
