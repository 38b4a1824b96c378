/* Whether two texts are one story. It reads both, so it is kept for the few likely pairs.
 * A wrong merge hides a story, so in doubt they are not. */
#pragma once

#include "base/record.h"

typedef enum
{
  NEWS_LIKENESS_NONE,
  NEWS_LIKENESS_EDITION,     /* the same wording with other figures: a routine report */
  NEWS_LIKENESS_BOILERPLATE, /* one body under two headlines, and it is not about this one */
  NEWS_LIKENESS_COPY,
} NewsLikenessKind;

typedef struct
{
  NewsLikenessKind kind;
  float closeness;  /* for choosing among several */
  gboolean is_full; /* the other is this story, trimmed */
} NewsLikeness;

typedef struct NewsLikenessText NewsLikenessText;

/* Borrows @record, which has been analysed. */
NewsLikenessText *news_likeness_text_new (const NewsRecord *record);
void news_likeness_text_free (NewsLikenessText *text);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsLikenessText, news_likeness_text_free)

/* @threshold: N, the share of the shorter text that the longer must hold. */
NewsLikeness news_likeness (const NewsLikenessText *text, const NewsLikenessText *other,
                            float threshold);

/* Whether their own headlines and dates say that they are two things, however alike they look. */
gboolean news_likeness_is_denied (const NewsLikenessText *text, const NewsLikenessText *other);
