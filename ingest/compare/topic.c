#include "ingest/compare/topic.h"

#include "ingest/analyse/glosses.h"

#include <math.h>

#define PRIOR_ITEMS 2500.0f /* the store's own counts matter as much once it has this many */
#define WORDS_IN_ITEM 200
#define RARITY_MAX 55 /* a misspelling is no more telling than a name */
#define FOREIGN_PENALTY 0.3f
#define ROUTINE_SHARE 0.08f /* a term in this share of the store is half as telling again */
#define GROUP_GAIN_MAX 1.25f
#define BROAD_TERMS 6.0f /* a likeness that rests on fewer is mostly one name */
#define BREADTH_POWER 0.2f
#define CHINESE_TERM_IN 8 /* a topic is Chinese if one term in so many has a gloss */
#define UNGLOSSED_SHARE 0.5f
#define SHARED_GAIN 2.5f /* every report brings some new terms, so shared ones count for more */

/* The share of all stories that would hold a word of this rarity. */
static float
expected_share (guint rarity)
{
  static float shares[RARITY_MAX + 1];
  static gsize ready;
  if (g_once_init_enter (&ready))
    {
      for (int i = 0; i <= RARITY_MAX; i++)
        shares[i] = MIN (0.5, WORDS_IN_ITEM * pow (10, i / -10.0));
      g_once_init_leave (&ready, TRUE);
    }
  return shares[MIN (rarity, RARITY_MAX)];
}

static void
insert_term (NewsTopic *topic, guint32 term)
{
  guint at = topic->count++;
  for (; at > 0 && topic->terms[at - 1] < term; at--)
    topic->terms[at] = topic->terms[at - 1];
  topic->terms[at] = term;
}

static void
keep_weightiest (NewsTopic *topic, const guint32 *hashes, const float *weights, guint count)
{
  float shuffled[MAX (NEWS_FINGERPRINT_TERMS, NEWS_GLOSSES_MAX * NEWS_TOPIC_TERMS)];
  memcpy (shuffled, weights, count * sizeof *weights);
  float least = news_select_threshold (shuffled, count, NEWS_TOPIC_TERMS), squares = 0;
  for (guint i = 0; i < MIN (count, NEWS_TOPIC_TERMS); i++)
    squares += shuffled[i] * shuffled[i];
  float scale = 255 / sqrtf (MAX (squares, 1));

  /* Terms that tie for the last places come second, so that they displace no better one. */
  topic->count = 0;
  for (int ties = 0; ties <= 1; ties++)
    for (guint i = 0; i < count && topic->count < NEWS_TOPIC_TERMS; i++)
      if (ties ? weights[i] == least : weights[i] > least)
        insert_term (topic, (guint32) (weights[i] * scale + 0.49f) << 24 | hashes[i]);
}

void
news_topic_weigh (NewsTopic *topic, const NewsTextFingerprint *print,
                  const NewsCandidates *candidates)
{
  guint32 hashes[NEWS_FINGERPRINT_TERMS];
  float weights[NEWS_FINGERPRINT_TERMS];
  float items = news_candidates_items (candidates) + PRIOR_ITEMS;
  for (guint i = 0; i < print->n_terms; i++)
    news_candidates_prefetch_term (candidates, news_topic_hash (print->terms[i].hash));
  for (guint i = 0; i < print->n_terms; i++)
    {
      const NewsFingerprintTerm *term = &print->terms[i];
      hashes[i] = news_topic_hash (term->hash);
      const NewsTermTally *tally = news_candidates_term (candidates, hashes[i]);
      float seen = tally != NULL ? tally->items : 0, routine = seen / (items * ROUTINE_SHARE);
      float holders = PRIOR_ITEMS * expected_share (term->rarity) + seen;
      weights[i] = term->emphasis * logf (MAX (items / holders, 1.05f)) / (1 + routine * routine);
    }
  keep_weightiest (topic, hashes, weights, print->n_terms);
}

void
news_topic_select (NewsTopic *part, const NewsTopic *topic, const NewsTextFingerprint *print,
                   gboolean names)
{
  part->count = 0;
  for (const NewsFingerprintTerm *term = print->terms; term < print->terms + print->n_terms; term++)
    for (guint i = 0; term->is_name == names && i < topic->count; i++)
      if (news_topic_hash (topic->terms[i]) == news_topic_hash (term->hash))
        insert_term (part, topic->terms[i]);
}

void
news_topic_sum_init (NewsTopicSum *sum)
{
  sum->topics = sum->count = 0;
  sum->squared_length = sum->weights[0] = 0;
  memset (sum->slots, 0, sizeof sum->slots);
}

static inline guint
find_slot (const NewsTopicSum *sum, guint32 hash)
{
  guint slot = hash % NEWS_SUM_SLOTS;
  while (sum->slots[slot] != 0 && sum->hashes[sum->slots[slot]] != hash)
    slot = (slot + 1) % NEWS_SUM_SLOTS;
  return slot;
}

static inline float
weight_in (const NewsTopicSum *sum, guint32 hash)
{
  return sum->weights[sum->slots[find_slot (sum, hash)]];
}

static inline float *
claim_weight (NewsTopicSum *sum, guint32 hash)
{
  guint16 *slot = &sum->slots[find_slot (sum, hash)];
  if (*slot == 0)
    {
      *slot = ++sum->count;
      sum->hashes[*slot] = hash;
      sum->weights[*slot] = 0;
    }
  return &sum->weights[*slot];
}

void
news_topic_sum_add (NewsTopicSum *sum, const NewsTopic *topic)
{
  g_assert (sum->topics < NEWS_SUM_TOPICS);
  sum->topics += topic->count > 0;
  for (guint i = 0; i < topic->count; i++)
    {
      float *total = claim_weight (sum, news_topic_hash (topic->terms[i]));
      float weight = news_topic_weight (topic->terms[i]);
      sum->squared_length += weight * (2 * *total + weight);
      *total += weight;
    }
}

float
news_topic_sum_dot (const NewsTopicSum *sum, const NewsTopic *topic)
{
  float dot = 0;
  for (guint i = 0; i < topic->count; i++)
    dot += news_topic_weight (topic->terms[i]) * weight_in (sum, news_topic_hash (topic->terms[i]));
  return dot;
}

float
news_topic_sum_foreignness (const NewsTopicSum *sum, const NewsTopic *topic)
{
  float excess = 0;
  for (guint i = 0; i < topic->count; i++)
    {
      float weight = news_topic_weight (topic->terms[i]);
      excess += weight * weight
                * (weight_in (sum, news_topic_hash (topic->terms[i])) > 0 ? -SHARED_GAIN : 1);
    }
  return MAX (excess, 0);
}

gboolean
news_topic_is_chinese (const NewsTopic *topic)
{
  guint needed = 1 + topic->count / CHINESE_TERM_IN;
  for (guint i = topic->count; i-- > 0 && needed > 0;)
    needed -= news_glosses_of (news_topic_hash (topic->terms[i])) != NULL;
  return needed == 0;
}

guint
news_topics_keep_language (NewsFingerprint *prints, guint count, gboolean chinese)
{
  guint kept = 0;
  for (guint i = 0; i < count; i++)
    if (prints[i].topic.count == 0 || news_topic_is_chinese (&prints[i].topic) == chinese)
      prints[kept++] = prints[i];
  return kept;
}

/* What has no gloss stays: a figure or a Latin name to be matched, or else a sign of what the
 * glosses miss. */
void
news_topic_translate (NewsTopic *english, const NewsTopic *topic)
{
  NewsTopicSum squares;
  news_topic_sum_init (&squares);
  for (guint i = 0; i < topic->count; i++)
    {
      guint32 hash = news_topic_hash (topic->terms[i]);
      const guint32 *glosses = news_glosses_of (hash);
      float weight = topic->terms[i] >> 24;
      guint count = 0;
      while (glosses != NULL && count < NEWS_GLOSSES_MAX && glosses[count] != 0)
        count++;
      for (guint j = 0; j < count; j++)
        *claim_weight (&squares, glosses[j]) += weight * weight / count;
      if (count == 0)
        *claim_weight (&squares, hash) += weight * weight * UNGLOSSED_SHARE;
    }
  for (guint i = 1; i <= squares.count; i++)
    squares.weights[i] = sqrtf (squares.weights[i]);
  keep_weightiest (english, squares.hashes + 1, squares.weights + 1, squares.count);
}

/* The mean cosine between its topics; 0 for a single one. */
static float
cohesion (const NewsTopicSum *sum)
{
  float topics = sum->topics;
  return topics > 1 ? (sum->squared_length - topics) / (topics * topics - topics) : 0;
}

float
news_topic_sum_similarity (const NewsTopicSum *a, const NewsTopicSum *b)
{
  float dot = 0, squares = 0;
  for (guint i = 1; i <= a->count; i++)
    {
      float product = a->weights[i] * weight_in (b, a->hashes[i]);
      dot += product;
      squares += product * product;
    }
  if (dot == 0)
    return 0;

  /* Between the mean cosine of all pairs and the cosine of the centroids. */
  float mean = dot / (a->topics * b->topics);
  float similarity = MIN (sqrtf (mean * dot / sqrtf (a->squared_length * b->squared_length)),
                          mean * GROUP_GAIN_MAX);
  similarity *= powf (MIN (dot * dot / squares / BROAD_TERMS, 1), BREADTH_POWER);
  similarity -= FOREIGN_PENALTY * MAX (cohesion (a) - similarity, 0);
  return similarity - FOREIGN_PENALTY * MAX (cohesion (b) - similarity, 0);
}
