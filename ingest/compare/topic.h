/* Topics: stories as vectors of weighted terms, and sums of them for events. */
#pragma once

#include "index/similar/candidates.h"
#include "index/similar/fingerprints.h"
#include "ingest/analyse/text-fingerprint.h"

static inline guint32
news_topic_hash (guint32 term)
{
  return term & 0xffffff;
}

#define NEWS_TERM_NAME (1u << 24)
#define NEWS_TERM_IN_HEADLINE (1u << 25)
#define NEWS_TERM_RARE                                                                             \
  (1u << 26) /* a name that the language hardly knows, whatever the store holds */
#define NEWS_TERM_FLAGS (NEWS_TERM_NAME | NEWS_TERM_IN_HEADLINE | NEWS_TERM_RARE)
#define NEWS_TERM_WEIGHT_SHIFT 27
#define NEWS_TERM_WEIGHT_STEPS 31

/* The squares of a topic's weights add up to 1. Most weights are small, so their roots are kept. */
static inline float
news_topic_weight (guint32 term)
{
  guint root = term >> NEWS_TERM_WEIGHT_SHIFT;
  return (float) (root * root) * (1.0f / (NEWS_TERM_WEIGHT_STEPS * NEWS_TERM_WEIGHT_STEPS));
}

/* TF-IDF, where rarity starts as that of the language and becomes that of the store. What the
 * latest items keep saying counts for less still. */
void news_topic_weigh (NewsTopic *topic, const NewsTextFingerprint *print,
                       const NewsCandidates *candidates);

/* Drops the terms that are not in the headline. */
void news_topic_keep_headline (NewsTopic *topic);

/* Moves the fingerprints of one language, and those with no terms, to the front. Returns their
 * number. */
guint news_topics_keep_language (NewsFingerprint *prints, guint count, gboolean chinese);

/* The @limit weightiest terms, word by word, and scaled to a length of 1. English terms stay as
 * they are. */
void news_topic_translate (NewsTopic *english, const NewsTopic *topic, guint limit);

#define NEWS_SUM_TOPICS 14
#define NEWS_SUM_TERMS (NEWS_SUM_TOPICS * NEWS_TOPIC_TERMS + 1)
#define NEWS_SUM_SLOTS 4096

/* Terms are numbered from 1. The one before them has no weight, and stands for any that is absent.
 */
typedef struct
{
  guint topics;       /* at most NEWS_SUM_TOPICS */
  guint fewest_terms; /* in any of them */
  float squared_length;
  guint count;
  guint32 terms[NEWS_SUM_TERMS]; /* hashes, with the flags that any topic gave them */
  float weights[NEWS_SUM_TERMS];
  guint8 holders[NEWS_SUM_TERMS]; /* how many topics have each */
  guint16 slots[NEWS_SUM_SLOTS];
} NewsTopicSum;

void news_topic_sum_init (NewsTopicSum *sum);
void news_topic_sum_add (NewsTopicSum *sum, const NewsTopic *topic);
float news_topic_sum_dot (const NewsTopicSum *sum, const NewsTopic *topic);

/* The number of @term in @sum, or 0. */
guint news_topic_sum_find (const NewsTopicSum *sum, guint32 term);

/* The mean cosine between its topics; 0 for a single one. */
float news_topic_sum_cohesion (const NewsTopicSum *sum);

/* What two groups of topics have in common. */
typedef struct
{
  float cosine; /* the mean over all pairs */
  float named;  /* the part of that which comes from names */
  float top;    /* and the part from the one term that gives most */
  float anchor; /* the weight that both sides give to rare names, and to names that most on each
                   side have */
  float rare_anchor; /* to the first alone */
  float shared;      /* the mean number of terms that a pair has in common */

  /* The rest are from 0 to 1. */
  float foreign[2];  /* by how much a side's names that the other lacks outweigh the rest */
  float rival_names; /* how far their headlines are one form, filled in with subjects that the other
                        side lacks */
  float own_subject[2]; /* the share of a side's names in headlines that the other lacks */
  float echo;           /* the most of either side's headline terms that the other has */
} NewsOverlap;

NewsOverlap news_topic_sum_overlap (const NewsTopicSum *a, const NewsTopicSum *b);
