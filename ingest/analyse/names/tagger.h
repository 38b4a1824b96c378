/* The small neural network that marks names among tokens. English and Chinese have a model each. */
#pragma once

#include "ingest/analyse/names/tokens.h"

#define NEWS_N_NAME_KINDS 3 /* people, places and organisations, as in NewsNameKind */

typedef struct NewsTaggerModel NewsTaggerModel;
extern const NewsTaggerModel news_embedded_tagger_en_bin;
extern const NewsTaggerModel news_embedded_tagger_zh_bin;

typedef struct
{
  const NewsNameToken *first;
  const NewsNameToken *last;
  guint kind;
  float odds[NEWS_N_NAME_KINDS]; /* ln of the odds for each kind against no name, per token */
  float cut_odds;   /* ln of the odds against another start or end, at the weakest token */
  gboolean settled; /* its kind, whatever the same words are elsewhere */
} NewsNameSpan;

/* By how much a span's kind leads both the other kinds and being no name. */
static inline float
news_span_lead (const NewsNameSpan *span)
{
  float other = MAX (span->odds[(span->kind + 1) % 3], span->odds[(span->kind + 2) % 3]);

  return span->odds[span->kind] - MAX (other, 0);
}

/* Holds the working memory. Not thread-safe. */
typedef struct NewsTagger NewsTagger;

NewsTagger *news_tagger_new (void);
void news_tagger_free (NewsTagger *tagger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsTagger, news_tagger_free)

/* For tests: does without the processor's vector instructions that are wider than @bits. */
void news_tagger_limit_width (NewsTagger *tagger, guint bits);

/* Replaces the contents of @spans. The result is the same on every processor. */
void news_tagger_run (NewsTagger *tagger, const NewsTaggerModel *model, const GArray *tokens,
                      GArray *spans);
