#include "ingest/compare/topic.h"

#include "ingest/analyse/glosses.h"

#include <math.h>

#define PRIOR_ITEMS 5000.0f /* the store's own counts matter as much once it has this many */
#define WORDS_IN_ITEM 200
#define RARITY_MAX 55       /* a misspelling is no more telling than a name */
#define ROUTINE_SHARE 0.25f /* a term in this share of the latest items is divided by 2, */
#define ROUTINE_MAX 1.3f    /* but no more, or a great story would lose its own names */
#define CANDIDATE_TERMS MAX (NEWS_FINGERPRINT_TERMS, (NEWS_GLOSSES_MAX * NEWS_TOPIC_TERMS))
#define RARE_NAME_RARITY 56
#define HEADLINE_GAIN 1.15f
#define HEADLINE_RANK 20

#define CHINESE_TERM_IN 8 /* a topic is Chinese if one term in so many has a gloss */
#define UNGLOSSED_SHARE 0.5f

#define SHARED_GAIN 2.5f /* every report brings some new names, so shared ones count for more */
#define HEADLINE_NAME (NEWS_TERM_NAME | NEWS_TERM_IN_HEADLINE)
#define SUBJECT_DOUBT 0.01f /* names that weigh less are hardly a headline's subject */
#define FORM_SHARE 0.6f
#define SHORT_HEADLINE 6 /* terms */
#define SHORT_FORM_SHARE 0.49f
#define CORE_SHARE 0.65f      /* of each side's topics must have a common name in an anchor */
#define OWN_TERM_WEIGHT 0.25f /* so weighty a headline word counts as a name */
#define BODY_NAME_SHARE 0.5f  /* in an anchor, of a name that is not in both sides' headlines */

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

static guint32
pack_weight (float weight)
{
  return (guint32) (sqrtf (weight) * NEWS_TERM_WEIGHT_STEPS + 0.49f) << NEWS_TERM_WEIGHT_SHIFT;
}

static void
insert_term (NewsTopic *topic, guint32 term)
{
  guint at = topic->count++;
  for (; at > 0 && topic->terms[at - 1] < term; at--)
    topic->terms[at] = topic->terms[at - 1];
  topic->terms[at] = term;
}

/* A headline's terms are kept however common they are, since they show its form. */
static void
keep_weightiest (NewsTopic *topic, const guint32 *terms, const float *weights, guint count)
{
  float ranks[CANDIDATE_TERMS], shuffled[CANDIDATE_TERMS];
  for (guint i = 0; i < count; i++)
    shuffled[i] = ranks[i] = weights[i] * (terms[i] & NEWS_TERM_IN_HEADLINE ? HEADLINE_RANK : 1);
  float least = news_select_threshold (shuffled, count, NEWS_TOPIC_TERMS), squares = G_MINFLOAT;

  /* Terms that tie for the last places come second, so that they displace no better one. */
  guint kept[NEWS_TOPIC_TERMS], n_kept = 0;
  for (int ties = 0; ties <= 1; ties++)
    for (guint i = 0; i < count && n_kept < NEWS_TOPIC_TERMS; i++)
      if (ties ? ranks[i] == least : ranks[i] > least)
        {
          kept[n_kept++] = i;
          squares += weights[i] * weights[i];
        }
  float scale = 1 / sqrtf (squares);
  topic->count = 0;
  for (guint i = 0; i < n_kept; i++)
    insert_term (topic, pack_weight (weights[kept[i]] * scale) | terms[kept[i]]);
}

static gboolean
is_chinese (const NewsTopic *topic)
{
  guint needed = 1 + topic->count / CHINESE_TERM_IN;
  for (guint i = topic->count; i-- > 0 && needed > 0;)
    needed -= news_glosses_of (news_topic_hash (topic->terms[i])) != NULL;
  return needed == 0;
}

/* The counts of Chinese words lack many a province and city that the dictionary has. */
static gboolean
is_rare_name (const NewsFingerprintTerm *term)
{
  return term->is_name && term->rarity >= RARE_NAME_RARITY
         && news_glosses_of (news_topic_hash (term->hash)) == NULL;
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
      hashes[i] = news_topic_hash (term->hash) | (term->is_name ? NEWS_TERM_NAME : 0)
                  | (term->in_headline ? NEWS_TERM_IN_HEADLINE : 0)
                  | (is_rare_name (term) ? NEWS_TERM_RARE : 0);
      const NewsTermTally *tally = news_candidates_term (candidates, news_topic_hash (term->hash));
      float seen = tally != NULL ? tally->items : 0;
      float routine =
          news_candidates_recent_share (candidates, news_topic_hash (term->hash)) / ROUTINE_SHARE;
      float holders = PRIOR_ITEMS * expected_share (term->rarity) + seen;
      weights[i] = term->emphasis * logf (MAX (items / holders, 1.05f))
                   / MIN (1 + routine * routine, ROUTINE_MAX);
      weights[i] *= term->in_headline ? HEADLINE_GAIN : 1;
    }
  keep_weightiest (topic, hashes, weights, print->n_terms);
  topic->is_chinese = is_chinese (topic);
}

void
news_topic_keep_headline (NewsTopic *topic)
{
  guint32 hashes[NEWS_TOPIC_TERMS];
  float weights[NEWS_TOPIC_TERMS];
  guint count = 0;
  for (guint i = 0; i < topic->count; i++)
    if (topic->terms[i] & NEWS_TERM_IN_HEADLINE)
      {
        hashes[count] = news_topic_hash (topic->terms[i]) | (topic->terms[i] & NEWS_TERM_FLAGS);
        weights[count++] = news_topic_weight (topic->terms[i]);
      }
  keep_weightiest (topic, hashes, weights, count);
}

void
news_topic_sum_init (NewsTopicSum *sum)
{
  sum->topics = sum->count = sum->terms[0] = sum->holders[0] = 0;
  sum->squared_length = sum->weights[0] = 0;
  sum->fewest_terms = NEWS_TOPIC_TERMS;
  memset (sum->slots, 0, sizeof sum->slots);
}

static inline guint
find_slot (const NewsTopicSum *sum, guint32 term)
{
  guint slot = term % NEWS_SUM_SLOTS;
  while (sum->slots[slot] != 0 && news_topic_hash (sum->terms[sum->slots[slot]] ^ term) != 0)
    slot = (slot + 1) % NEWS_SUM_SLOTS;
  return slot;
}

/* The number of @term in @sum, or 0. */
static inline guint
find_term (const NewsTopicSum *sum, guint32 term)
{
  return sum->slots[find_slot (sum, term)];
}

static inline float *
claim_weight (NewsTopicSum *sum, guint32 term)
{
  guint16 *slot = &sum->slots[find_slot (sum, term)];
  if (*slot == 0)
    {
      *slot = ++sum->count;
      sum->terms[*slot] = news_topic_hash (term);
      sum->weights[*slot] = sum->holders[*slot] = 0;
    }
  sum->terms[*slot] |= term & NEWS_TERM_FLAGS;
  sum->holders[*slot]++;
  return &sum->weights[*slot];
}

void
news_topic_sum_add (NewsTopicSum *sum, const NewsTopic *topic)
{
  g_assert (sum->topics < NEWS_SUM_TOPICS);
  sum->topics += topic->count > 0;
  sum->fewest_terms = topic->count > 0 ? MIN (sum->fewest_terms, topic->count) : sum->fewest_terms;
  for (guint i = 0; i < topic->count; i++)
    {
      float *total = claim_weight (sum, topic->terms[i]);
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
    dot += news_topic_weight (topic->terms[i]) * sum->weights[find_term (sum, topic->terms[i])];
  return dot;
}

guint
news_topics_keep_language (NewsFingerprint *prints, guint count, gboolean chinese)
{
  guint kept = 0;
  for (guint i = 0; i < count; i++)
    if (prints[i].topic.count == 0 || prints[i].topic.is_chinese == chinese)
      prints[kept++] = prints[i];
  return kept;
}

/* What has no gloss stays: a figure or a Latin name to be matched, or else a sign of what the
 * glosses miss. */
void
news_topic_translate (NewsTopic *english, const NewsTopic *topic, guint limit)
{
  NewsTopicSum squares;
  news_topic_sum_init (&squares);
  for (guint i = 0; i < MIN (topic->count, limit); i++)
    {
      guint32 hash = news_topic_hash (topic->terms[i]);
      const guint32 *glosses = news_glosses_of (hash);
      guint32 flags = topic->terms[i] & NEWS_TERM_FLAGS;
      float weight = news_topic_weight (topic->terms[i]);
      guint count = 0;
      while (glosses != NULL && count < NEWS_GLOSSES_MAX && glosses[count] != 0)
        count++;
      for (guint j = 0; j < count; j++)
        *claim_weight (&squares, glosses[j] | flags) += weight * weight / count;
      if (count == 0)
        *claim_weight (&squares, hash | (flags & ~NEWS_TERM_NAME)) +=
            weight * weight * UNGLOSSED_SHARE;
    }
  for (guint i = 1; i <= squares.count; i++)
    squares.weights[i] = sqrtf (squares.weights[i]);
  keep_weightiest (english, squares.terms + 1, squares.weights + 1, squares.count);
  english->is_chinese = FALSE;
}

guint
news_topic_sum_find (const NewsTopicSum *sum, guint32 term)
{
  return find_term (sum, term);
}

float
news_topic_sum_cohesion (const NewsTopicSum *sum)
{
  float topics = sum->topics;
  return topics > 1 ? (sum->squared_length - topics) / (topics * topics - topics) : 0;
}

/* What one side has and the other lacks. */
typedef struct
{
  float names;
  float headline_name; /* the share of its topics with the commonest such name */
  float headline_terms;
  float subject;
  gboolean fills_form; /* most of its headline terms are in the other's headlines too */
} Surplus;

static Surplus
weigh_surplus (const NewsTopicSum *sum, const NewsTopicSum *other)
{
  Surplus surplus = { 0 };
  float in_headlines = G_MINFLOAT, uses = G_MINFLOAT, form = 0, subject = SUBJECT_DOUBT;
  for (guint i = 1; i <= sum->count; i++)
    {
      guint32 flags = sum->terms[i] & HEADLINE_NAME;
      if (flags == 0)
        continue;
      guint in_other = find_term (other, sum->terms[i]);
      gboolean is_own = in_other == 0;
      float share = sum->weights[i] * sum->weights[i] / sum->squared_length;
      if (flags & NEWS_TERM_NAME)
        surplus.names += is_own ? share : -SHARED_GAIN * share;
      if (flags & NEWS_TERM_IN_HEADLINE)
        {
          in_headlines += share;
          subject += flags & NEWS_TERM_NAME ? share : 0;
          surplus.subject += is_own && flags & NEWS_TERM_NAME ? share : 0;
          uses += sum->holders[i];
          form += other->terms[in_other] & NEWS_TERM_IN_HEADLINE ? sum->holders[i] : 0;
          surplus.headline_terms += is_own ? share : 0;
        }
      if ((flags == HEADLINE_NAME && other->holders[in_other] * 2 <= other->topics)
          || (flags == NEWS_TERM_IN_HEADLINE && is_own
              && sum->weights[i] >= OWN_TERM_WEIGHT * sum->topics))
        surplus.headline_name =
            MAX (surplus.headline_name, MIN (2.0f * sum->holders[i] / sum->topics, 1));
    }
  surplus.headline_terms /= in_headlines;
  surplus.subject /= subject;
  surplus.fills_form =
      form >= uses * (uses <= SHORT_HEADLINE * sum->topics ? SHORT_FORM_SHARE : FORM_SHARE);
  return surplus;
}

NewsOverlap
news_topic_sum_overlap (const NewsTopicSum *a, const NewsTopicSum *b)
{
  float dot = 0, named = 0, top = 0, shared = 0, anchor = 0, rare_anchor = 0;
  for (guint i = 1; i <= a->count; i++)
    {
      guint in_b = find_term (b, a->terms[i]);
      float product = a->weights[i] * b->weights[in_b];
      dot += product;
      top = MAX (top, product);
      shared += a->holders[i] * b->holders[in_b];
      if (in_b == 0 || !((a->terms[i] | b->terms[in_b]) & NEWS_TERM_NAME))
        continue;
      named += product;
      if (!(a->terms[i] & NEWS_TERM_RARE)
          && (a->holders[i] < CORE_SHARE * a->topics || b->holders[in_b] < CORE_SHARE * b->topics))
        continue;
      float on_both = MIN (a->weights[i] / a->topics, b->weights[in_b] / b->topics);
      float square =
          on_both * on_both
          * ((a->terms[i] & b->terms[in_b] & NEWS_TERM_IN_HEADLINE) ? 1 : BODY_NAME_SHARE);
      anchor += square;
      rare_anchor += a->terms[i] & NEWS_TERM_RARE ? square : 0;
    }
  if (dot == 0)
    return (NewsOverlap){ 0 };

  float pairs = a->topics * b->topics;
  Surplus of_a = weigh_surplus (a, b), of_b = weigh_surplus (b, a);
  return (NewsOverlap){ .cosine = dot / pairs,
                        .named = named / pairs,
                        .anchor = sqrtf (anchor),
                        .rare_anchor = sqrtf (rare_anchor),
                        .top = top / pairs,
                        .shared = shared / pairs,
                        .foreign = { MAX (of_a.names, 0), MAX (of_b.names, 0) },
                        .rival_names = of_a.fills_form && of_b.fills_form
                                           ? MIN (of_a.headline_name, of_b.headline_name)
                                           : 0,
                        .own_subject = { of_a.subject, of_b.subject },
                        .echo = 1 - MIN (of_a.headline_terms, of_b.headline_terms) };
}
