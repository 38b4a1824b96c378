/* A key of the hints keeps only its first item and its latest. So the terms of a dated item are
 * entered together with its week, and an archive finds its own contemporaries in whatever order it
 * is loaded. Those of a dated Chinese item are also entered in English, under keys of their own. */
#include "ingest/compare/neighbours.h"

#define ENTERED_TERMS 10
#define TIMELESS_TERMS 3 /* those of a dated item by which an undated one can find it */
#define SOUGHT_TERMS 20
#define PERIOD_DAYS 8
#define TIMELESS 0
#define BY_KEYS 6 /* neighbours */
#define BY_TERMS (NEWS_NEIGHBOURS_MAX - BY_KEYS)
#define LEAST_VOTE 0.11f
#define TRANSLATED (1u << 30) /* added to a period */
#define TRANSLATED_TERMS 5
#define NAMED (1u << 29) /* in place of a period */
#define NAMES_ENTERED 3
#define NAMES_SOUGHT 8
#define ANY_TIME_SEATS NEWS_NEIGHBOURS_MAX /* the item's own story takes many */
#define FOREIGN_SEATS 6
#define FOREIGN_DAYS 2
#define LOOKUPS_MAX (NEWS_FINGERPRINT_KEYS + 4 * SOUGHT_TERMS)
#define BALLOT_SLOTS 4096

typedef struct
{
  guint count;
  guint32 keys[LOOKUPS_MAX];
  float weights[LOOKUPS_MAX]; /* 0 for a copy's key */
} Lookups;

typedef struct
{
  guint32 item;
  guint shared_keys;
  guint shared_terms;
  float vote;
} Candidate;

typedef struct
{
  guint count;
  Candidate candidates[LOOKUPS_MAX * NEWS_CANDIDATES_FOUND_MAX];
  guint16 slots[BALLOT_SLOTS]; /* numbered from 1 */
} Ballot;

static guint32
period_at (int day_count)
{
  return G_MAXINT32 + (guint32) (day_count / PERIOD_DAYS);
}

static guint32
period_of (int day)
{
  return day != 0 ? period_at (news_day_to_count (day)) : TIMELESS;
}

static void
add_terms (Lookups *lookups, const NewsTopic *topic, guint limit, guint32 period)
{
  for (guint i = 0; i < MIN (topic->count, limit); i++)
    {
      lookups->keys[lookups->count] = news_hash_join (period, news_topic_hash (topic->terms[i]));
      lookups->weights[lookups->count++] = MAX (news_topic_weight (topic->terms[i]), 0.001f);
    }
}

/* A story is found by its names. */
static void
add_names (Lookups *lookups, const NewsTopic *topic, guint limit)
{
  NewsTopic names = { 0 };
  for (guint i = 0; i < topic->count && names.count < limit; i++)
    if (topic->terms[i] & NEWS_TERM_NAME)
      names.terms[names.count++] = topic->terms[i];
  add_terms (lookups, &names, limit, NAMED);
}

static void
start_with_keys (Lookups *lookups, const NewsFingerprint *print)
{
  lookups->count = print->n_keys;
  memcpy (lookups->keys, print->keys, print->n_keys * sizeof *print->keys);
  memset (lookups->weights, 0, print->n_keys * sizeof *lookups->weights);
}

void
news_neighbours_enter (NewsCandidates *candidates, const NewsFingerprint *print)
{
  Lookups lookups;
  start_with_keys (&lookups, print);
  add_terms (&lookups, &print->topic, ENTERED_TERMS, period_of (print->day));
  if (print->day != 0)
    {
      add_terms (&lookups, &print->topic, TIMELESS_TERMS, TIMELESS);
      add_names (&lookups, &print->topic, NAMES_ENTERED);
    }
  if (print->day != 0 && print->topic.is_chinese)
    {
      NewsTopic english;
      news_topic_translate (&english, &print->topic, SOUGHT_TERMS);
      add_terms (&lookups, &english, TRANSLATED_TERMS, period_of (print->day) + TRANSLATED);
    }
  for (guint i = 0; i < lookups.count; i++)
    news_candidates_prefetch (candidates, lookups.keys[i]);
  for (guint i = 0; i < lookups.count; i++)
    news_candidates_add (candidates, lookups.keys[i], print->item);
}

static Candidate *
candidate_for (Ballot *ballot, guint32 item)
{
  guint slot = item * 0x9e3779b1 / (G_MAXUINT32 / BALLOT_SLOTS + 1);
  while (ballot->slots[slot] != 0 && ballot->candidates[ballot->slots[slot] - 1].item != item)
    slot = (slot + 1) % BALLOT_SLOTS;
  if (ballot->slots[slot] == 0)
    {
      ballot->candidates[ballot->count++] = (Candidate){ item };
      ballot->slots[slot] = ballot->count;
    }
  return &ballot->candidates[ballot->slots[slot] - 1];
}

static void
count_votes (Ballot *ballot, const NewsCandidates *candidates, const Lookups *lookups)
{
  for (guint i = 0; i < lookups->count; i++)
    news_candidates_prefetch (candidates, lookups->keys[i]);

  ballot->count = 0;
  memset (ballot->slots, 0, sizeof ballot->slots);
  for (guint i = 0; i < lookups->count; i++)
    {
      guint32 items[NEWS_CANDIDATES_FOUND_MAX];
      for (guint found = news_candidates_find (candidates, lookups->keys[i], items); found-- > 0;)
        {
          Candidate *candidate = candidate_for (ballot, items[found]);
          candidate->shared_keys += lookups->weights[i] == 0;
          candidate->shared_terms += lookups->weights[i] != 0;
          candidate->vote += lookups->weights[i];
        }
    }
}

/* In a large store, most keys lead to some item by chance, and each would be a read from the disk.
 * A dated item's weightiest terms are entered twice, so one of those is still enough. */
static void
drop_single_matches (Ballot *ballot)
{
  guint kept = 0;
  for (guint i = 0; i < ballot->count; i++)
    if (ballot->candidates[i].shared_keys > 0 || ballot->candidates[i].shared_terms > 1)
      ballot->candidates[kept++] = ballot->candidates[i];
  ballot->count = kept;
}

static void
hold_ballot (Ballot *ballot, const NewsCandidates *candidates, const NewsFingerprint *print)
{
  Lookups lookups;
  start_with_keys (&lookups, print);
  guint32 period = period_of (print->day);
  if (period != TIMELESS)
    for (guint32 near = period - 1; near <= period + 1; near++)
      add_terms (&lookups, &print->topic, SOUGHT_TERMS, near);
  guint dated_lookups = lookups.count;
  add_terms (&lookups, &print->topic, period != TIMELESS ? ENTERED_TERMS : SOUGHT_TERMS, TIMELESS);

  /* For a dated story, a timeless entry is most often of another time. */
  for (guint i = dated_lookups; period != TIMELESS && i < lookups.count; i++)
    lookups.weights[i] *= 0.3f;
  count_votes (ballot, candidates, &lookups);
  if (period != TIMELESS)
    drop_single_matches (ballot);
}

/* Takes the best candidate off the ballot. Its item is 0 if none is good enough. */
static Candidate
elect (Ballot *ballot, gboolean by_keys)
{
  Candidate *best = NULL;
  float most = by_keys ? 0 : LEAST_VOTE;
  for (Candidate *each = ballot->candidates; each < ballot->candidates + ballot->count; each++)
    {
      float score = by_keys ? each->shared_keys * (1 + each->vote) : each->vote;
      if (score > most)
        {
          most = score;
          best = each;
        }
    }
  if (best == NULL)
    return (Candidate){ 0 };
  Candidate elected = *best;
  *best = ballot->candidates[--ballot->count];
  return elected;
}

typedef gboolean (*Filter) (const NewsFingerprint *print, const NewsFingerprint *other);

/* Loads the best candidates of @ballot that pass @is_wanted (nullable): so many by their keys, and
 * so many more by their terms. */
static void
seat (NewsNeighbours *neighbours, NewsStore *store, Ballot *ballot, const NewsFingerprint *print,
      guint by_keys, guint by_terms, Filter is_wanted)
{
  Candidate elected[NEWS_NEIGHBOURS_MAX];
  guint count = 0;
  for (int round = 0; round < 2; round++)
    for (guint end = count + (round == 0 ? by_keys : by_terms);
         count < end && (elected[count] = elect (ballot, round == 0)).item != 0; count++)
      news_fingerprint_prefetch (store, elected[count].item);
  neighbours->count = 0;
  if (count == 0)
    return;

  NewsTopicSum sum;
  news_topic_sum_init (&sum);
  news_topic_sum_add (&sum, &print->topic);
  for (guint i = 0; i < count; i++)
    {
      NewsNeighbour neighbour;
      if (!news_fingerprint_load (store, elected[i].item, &neighbour.print)
          || (is_wanted != NULL && !is_wanted (print, &neighbour.print)))
        continue;
      neighbour.shared_keys = elected[i].shared_keys;
      neighbour.cosine = news_topic_sum_dot (&sum, &neighbour.print.topic);
      guint at = neighbours->count++;
      for (; at > 0 && neighbours->all[at - 1].cosine < neighbour.cosine; at--)
        neighbours->all[at] = neighbours->all[at - 1];
      neighbours->all[at] = neighbour;
    }
}

void
news_neighbours_find (NewsNeighbours *neighbours, NewsStore *store,
                      const NewsCandidates *candidates, const NewsFingerprint *print)
{
  Ballot ballot;
  hold_ballot (&ballot, candidates, print);
  seat (neighbours, store, &ballot, print, BY_KEYS, BY_TERMS, NULL);
}

static gboolean
is_in_another_dated_event (const NewsFingerprint *print, const NewsFingerprint *other)
{
  return other->event != print->event && other->day != 0 && other->state == NEWS_STATE_VISIBLE
         && other->topic.is_chinese == print->topic.is_chinese;
}

void
news_neighbours_find_at_any_time (NewsNeighbours *neighbours, NewsStore *store,
                                  const NewsCandidates *candidates, const NewsFingerprint *print)
{
  Lookups lookups;
  Ballot ballot;
  lookups.count = 0;
  add_names (&lookups, &print->topic, NAMES_SOUGHT);
  if (lookups.count > 0)
    add_terms (&lookups, &print->topic, ENTERED_TERMS, TIMELESS);
  count_votes (&ballot, candidates, &lookups);
  drop_single_matches (&ballot);
  seat (neighbours, store, &ballot, print, 0, ANY_TIME_SEATS, is_in_another_dated_event);
}

static gboolean
is_foreign_contemporary (const NewsFingerprint *print, const NewsFingerprint *other)
{
  return other->day != 0 && other->topic.is_chinese != print->topic.is_chinese
         && ABS (news_day_to_count (print->day) - news_day_to_count (other->day)) <= FOREIGN_DAYS;
}

void
news_neighbours_find_foreign (NewsNeighbours *neighbours, NewsStore *store,
                              const NewsCandidates *candidates, const NewsFingerprint *print)
{
  neighbours->count = 0;
  if (print->day == 0)
    return;
  NewsTopic english = print->topic;
  if (print->topic.is_chinese)
    news_topic_translate (&english, &print->topic, SOUGHT_TERMS);

  Lookups lookups;
  Ballot ballot;
  int count = news_day_to_count (print->day);
  lookups.count = 0;
  for (guint32 near = period_at (count - FOREIGN_DAYS); near <= period_at (count + FOREIGN_DAYS);
       near++)
    add_terms (&lookups, &english, SOUGHT_TERMS, near + (print->topic.is_chinese ? 0 : TRANSLATED));
  count_votes (&ballot, candidates, &lookups);
  seat (neighbours, store, &ballot, print, 0, FOREIGN_SEATS, is_foreign_contemporary);
}
