#include "ingest/compare/chaining.h"

#include "base/embedded.h"
#include "catalogue/stories.h"
#include "ingest/compare/group.h"

#include <math.h>

#define MATTERS_TRIED 2
#define NEIGHBOUR_COSINE 0.08f

#define LEAST_ANCHOR 0.18f
#define RARE_ANCHOR_GAIN 6.0f
#define OWN_SUBJECT_MAX 0.45f
#define LEAST_COSINE 0.2f
#define LEAST_FROM_WORDS 0.08f
#define SHARED_TERMS 7
#define SHARED_PART 0.3f /* or of a short text's terms */

#define GROUP_GAIN_MAX 1.6f
#define RARE_GAIN 16.0f
#define SILENCE_PENALTY 0.4f
#define SILENCE_DAYS 180
#define BEGINNING_DISCOUNT 0.6f /* two lone events must be more alike to begin a story */

#define USUAL_SHARE 0.4f /* of a side's items */
#define LEAST_SHARED_MATTER 0.012f
#define LEAST_OWN_MATTER 0.02f
#define COMMENT_COSINE 0.3f
#define HEADLINE_WEIGHT 0.15f
#define WORD_TOKENS 8

NEWS_EMBEDDED (matters_txt);

static gpointer
read_matter_words (gpointer unused G_GNUC_UNUSED)
{
  GHashTable *hashes = g_hash_table_new (NULL, NULL);
  g_auto (GStrv) lines = g_strsplit (news_embedded_matters_txt, "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) words = g_strsplit (**line != '#' ? *line : "", " ", -1);
      for (char **word = words; *word != NULL; word++)
        {
          NewsStem tokens[WORD_TOKENS] = { 0 };
          guint count = news_stems_scan (*word, tokens, WORD_TOKENS);
          guint32 hash = tokens[0].hash;
          for (guint i = 1; i < count; i++)
            hash = news_hash_join (hash, tokens[i].hash);
          g_hash_table_add (hashes, GUINT_TO_POINTER (news_topic_hash (hash)));
        }
    }
  return hashes;
}

/* The mean weight of a term. In a headline it tells the kind of news, however common it is. */
static float
emphasis (const NewsTopicSum *sum, guint term)
{
  float least = sum->terms[term] & NEWS_TERM_IN_HEADLINE ? HEADLINE_WEIGHT * sum->holders[term] : 0;
  return MAX (sum->weights[term], least) / sum->topics;
}

/* What the words of a trial, a war or the like give to the cosine between two sides, counting those
 * that many items on each side have. */
static float
weigh_matter_words (const NewsTopicSum *a, const NewsTopicSum *b)
{
  static GOnce once = G_ONCE_INIT;
  GHashTable *words = g_once (&once, read_matter_words, NULL);
  float sum = 0;
  for (guint i = 1; i <= a->count; i++)
    {
      guint in_b =
          a->holders[i] >= USUAL_SHARE * a->topics ? news_topic_sum_find (b, a->terms[i]) : 0;
      if (b->holders[in_b] >= USUAL_SHARE * b->topics
          && g_hash_table_contains (words, GUINT_TO_POINTER (news_topic_hash (a->terms[i]))))
        sum += emphasis (a, i) * emphasis (b, in_b);
    }
  return sum;
}

/* An event, or the story that it is in. */
typedef struct
{
  gint64 event;
  gint64 story;
} Matter;

static Matter
matter_of (NewsStore *store, const NewsFingerprint *print)
{
  return (Matter){ print->event, news_story_of_event (store, print->event) };
}

static gboolean
is_same (Matter a, Matter b)
{
  return a.event == b.event || (a.story != 0 && a.story == b.story);
}

static void
load_matter (NewsItemGroup *group, NewsStore *store, Matter matter, const NewsFingerprint *member)
{
  NewsFingerprint members[NEWS_GROUP_SAMPLE];
  guint count = matter.story != 0
                    ? news_fingerprints_of_story (store, matter.story, members, NEWS_GROUP_SAMPLE)
                    : 0;
  count = news_topics_keep_language (members, count, member->topic.is_chinese);
  news_group_init (group, FALSE);
  for (guint i = 0; i < count; i++)
    news_group_add (group, &members[i]);
  if (count == 0)
    news_group_add_event (group, store, member);
}

/* What the items of a story do not share is noise, and the mean of several has less of it. */
static float
gain (const NewsItemGroup *group)
{
  return MIN (sqrtf (group->sum.topics / sqrtf (group->sum.squared_length)), GROUP_GAIN_MAX);
}

/* From 0 to 1. The longer the silence, the likelier that a like matter has come up. */
static float
silence_discount (const NewsDaySpread *a, const NewsDaySpread *b)
{
  int days = a->count > 0 && b->count > 0 ? MAX (a->first - b->last, b->first - a->last) : 0;
  return 1 - SILENCE_PENALTY * CLAMP (days, 0, SILENCE_DAYS) / SILENCE_DAYS;
}

static gboolean
are_one_matter (const NewsItemGroup *a, gboolean a_is_story, const NewsItemGroup *b,
                gboolean b_is_story)
{
  NewsOverlap overlap = news_topic_sum_overlap (&a->sum, &b->sum);
  gboolean would_begin = !a_is_story && !b_is_story;
  if (MAX (overlap.anchor, RARE_ANCHOR_GAIN * overlap.rare_anchor) < LEAST_ANCHOR
      || (would_begin && overlap.rival_names > 0.5f)
      || MIN (overlap.own_subject[0], overlap.own_subject[1]) > OWN_SUBJECT_MAX)
    return FALSE;
  float scale = gain (a) * gain (b) * silence_discount (&a->days, &b->days)
                * (would_begin ? BEGINNING_DISCOUNT : 1);
  /* A name that only this news has made known says more than a country's or a leader's. */
  float allowance = scale * (1 + RARE_GAIN * overlap.rare_anchor);
  if (overlap.cosine * allowance < LEAST_COSINE
      || (overlap.cosine - overlap.named) * allowance < LEAST_FROM_WORDS
      || overlap.shared * allowance
             < MIN (SHARED_TERMS, SHARED_PART * MIN (a->sum.fewest_terms, b->sum.fewest_terms)))
    return FALSE;
  if (weigh_matter_words (&a->sum, &b->sum) * scale >= LEAST_SHARED_MATTER)
    return TRUE;
  /* Comment on a story need not speak in such words, but it must then be the more like it. */
  return overlap.cosine * allowance >= COMMENT_COSINE
         && ((a_is_story && weigh_matter_words (&a->sum, &a->sum) >= LEAST_OWN_MATTER)
             || (b_is_story && weigh_matter_words (&b->sum, &b->sum) >= LEAST_OWN_MATTER));
}

void
news_chaining_link (NewsStore *store, const NewsCandidates *candidates,
                    const NewsFingerprint *print)
{
  if (print->day == 0)
    return;
  NewsNeighbours kin;
  news_neighbours_find_at_any_time (&kin, store, candidates, print);
  if (kin.count == 0 || kin.all[0].cosine < NEIGHBOUR_COSINE)
    return;

  NewsItemGroup own, other;
  Matter tried[MATTERS_TRIED + 1] = { matter_of (store, print) };
  guint count = 1;
  for (guint i = 0;
       i < kin.count && kin.all[i].cosine >= NEIGHBOUR_COSINE && count <= MATTERS_TRIED; i++)
    {
      const NewsFingerprint *lead = &kin.all[i].print;
      Matter matter = matter_of (store, lead);
      gboolean is_open = TRUE;
      for (guint j = 0; j < count; j++)
        is_open &= !is_same (matter, tried[j]);
      if (!is_open)
        continue;
      if (count == 1)
        load_matter (&own, store, tried[0], print);
      tried[count++] = matter;
      load_matter (&other, store, matter, lead);
      if (!are_one_matter (&own, tried[0].story != 0, &other, matter.story != 0))
        continue;
      news_story_chain (store, lead->event, print->event);
      /* A hidden item must not join what is visible. */
      if (print->state != NEWS_STATE_VISIBLE)
        return;
      tried[0] = matter_of (store, print);
      if (count <= MATTERS_TRIED)
        load_matter (&own, store, tried[0], print);
    }
}
