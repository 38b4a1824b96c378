#include "ingest/compare/chaining.h"

#include "base/embedded.h"
#include "catalogue/stories.h"
#include "ingest/compare/group.h"

#include <math.h>

#define MATTERS_TRIED 2
#define NEIGHBOUR_COSINE 0.1f

#define LEAST_ANCHOR 0.09f
#define FOREIGN_NAMES_MAX 0.1f
#define LEAST_COSINE 0.12f
#define LEAST_FROM_WORDS 0.04f
#define SHARED_TERMS 6
#define SHARED_PART 0.3f /* or of a short text's terms */

#define GROUP_GAIN_MAX 1.6f
#define SILENCE_PENALTY 0.3f /* after a year */
#define YEAR_DAYS 365
#define BEGINNING_DISCOUNT 0.65f /* two lone events must be more alike to begin a story */

#define LEAST_SHARED_MATTER 0.009f
#define LEAST_OWN_MATTER 0.025f
#define COMMENT_COSINE 0.19f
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

/* How much of what two sides say is in the words of a trial, a war or the like. */
typedef struct
{
  float own;    /* of the first side, as a mean over its items */
  float shared; /* the part of their cosine */
} MatterWords;

/* The mean weight of a term. In a headline it tells the kind of news, however common it is. */
static float
emphasis (const NewsTopicSum *sum, guint term)
{
  float least = sum->terms[term] & NEWS_TERM_IN_HEADLINE ? HEADLINE_WEIGHT * sum->holders[term] : 0;
  return MAX (sum->weights[term], least) / sum->topics;
}

static MatterWords
weigh_matter_words (const NewsTopicSum *sum, const NewsTopicSum *other)
{
  static GOnce once = G_ONCE_INIT;
  GHashTable *words = g_once (&once, read_matter_words, NULL);
  MatterWords matter_words = { 0 };
  for (guint i = 1; i <= sum->count; i++)
    if (g_hash_table_contains (words, GUINT_TO_POINTER (news_topic_hash (sum->terms[i]))))
      {
        float mean = emphasis (sum, i);
        matter_words.own += mean * mean * sum->topics / sum->holders[i];
        matter_words.shared += mean * emphasis (other, news_topic_sum_find (other, sum->terms[i]));
      }
  return matter_words;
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
  count = news_topics_keep_language (members, count, news_topic_is_chinese (&member->topic));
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
  return 1 - SILENCE_PENALTY * CLAMP (days, 0, YEAR_DAYS) / YEAR_DAYS;
}

static gboolean
are_one_matter (const NewsItemGroup *a, const NewsItemGroup *b, gboolean would_begin_story)
{
  NewsOverlap overlap = news_topic_sum_overlap (&a->sum, &b->sum);
  if (overlap.anchor < LEAST_ANCHOR || (would_begin_story && overlap.rival_names > 0.5f)
      || MIN (overlap.foreign[0], overlap.foreign[1]) > FOREIGN_NAMES_MAX)
    return FALSE;
  float scale = gain (a) * gain (b) * silence_discount (&a->days, &b->days)
                * (would_begin_story ? BEGINNING_DISCOUNT : 1);
  float cosine = overlap.cosine * scale;
  if (cosine < LEAST_COSINE || cosine - overlap.named * scale < LEAST_FROM_WORDS
      || overlap.shared * scale
             < MIN (SHARED_TERMS, SHARED_PART * MIN (a->sum.fewest_terms, b->sum.fewest_terms)))
    return FALSE;
  /* Comment on a story need not speak in such words, but it must then be the more like it. */
  MatterWords matter_words = weigh_matter_words (&a->sum, &b->sum);
  return matter_words.shared * scale >= LEAST_SHARED_MATTER
         || (cosine >= COMMENT_COSINE
             && MAX (matter_words.own, weigh_matter_words (&b->sum, &a->sum).own)
                    >= LEAST_OWN_MATTER);
}

static int
compare_closeness (const void *first, const void *second)
{
  const NewsNeighbour *a = first, *b = second;
  return (a->cosine < b->cosine) - (a->cosine > b->cosine);
}

void
news_chaining_link (NewsStore *store, const NewsCandidates *candidates,
                    const NewsFingerprint *print)
{
  if (print->day == 0)
    return;
  NewsNeighbours kin;
  news_neighbours_find_at_any_time (&kin, store, candidates, print);
  qsort (kin.all, kin.count, sizeof *kin.all, compare_closeness);

  NewsItemGroup own, other;
  Matter tried[MATTERS_TRIED + 1] = { matter_of (store, print) };
  guint count = 1;
  for (guint i = 0;
       i < kin.count && kin.all[i].cosine >= NEIGHBOUR_COSINE && count <= MATTERS_TRIED; i++)
    {
      const NewsFingerprint *lead = &kin.all[i].print;
      Matter matter = matter_of (store, lead);
      gboolean is_open =
          lead->state == NEWS_STATE_VISIBLE
          && news_topic_is_chinese (&lead->topic) == news_topic_is_chinese (&print->topic);
      for (guint j = 0; j < count; j++)
        is_open &= !is_same (matter, tried[j]);
      if (!is_open)
        continue;
      if (count == 1)
        load_matter (&own, store, tried[0], print);
      tried[count++] = matter;
      load_matter (&other, store, matter, lead);
      if (!are_one_matter (&own, &other, tried[0].story == 0 && matter.story == 0))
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
