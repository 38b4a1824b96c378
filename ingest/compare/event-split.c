/* The event's items are clustered afresh, closest first, by mean cosine, cohesion and size. */
#include "ingest/compare/event-split.h"

#include "catalogue/events.h"
#include "catalogue/stories.h"
#include "ingest/compare/group.h"

#define MEMBERS_MAX 32
#define THRESHOLD_SHARE 1.2f /* plain cosines are higher than the measure */

/* Reviews cost the square of the size, so they thin out as an event grows. */
static const guint8 reviewed_sizes[] = { 4, 5, 6, 8, 10, 12, 15, 18, 22, 26, MEMBERS_MAX };

/* A cluster is known by its first member. */
typedef struct
{
  guint count;
  guint n_foreign;
  NewsFingerprint prints[MEMBERS_MAX]; /* those of the other language are at the end */
  guint clusters[MEMBERS_MAX];
  guint sizes[MEMBERS_MAX]; /* 0 for a member that is no cluster's first */
  float links[MEMBERS_MAX]
             [MEMBERS_MAX]; /* the sum of the cosines between two clusters, or in one */
  float discounts[MEMBERS_MAX];
} Members;

/* Only the first item's language is clustered, or the two languages would be two clusters. */
static void
load_members (NewsStore *store, gint64 event, Members *members)
{
  NewsFingerprint *prints = members->prints, all[MEMBERS_MAX];
  NewsTopicSum sum;
  guint count = news_fingerprints_of_event (store, event, all, MEMBERS_MAX);
  members->count = members->n_foreign = 0;
  for (guint i = 0; i < count; i++)
    if (all[i].topic.count > 0 && all[i].topic.is_chinese == all[0].topic.is_chinese)
      prints[members->count++] = all[i];
    else if (all[i].topic.count > 0)
      prints[MEMBERS_MAX - ++members->n_foreign] = all[i];

  for (guint a = 0; a < members->count; a++)
    {
      members->clusters[a] = a;
      members->sizes[a] = 1;
      members->discounts[a] = 1;
      members->links[a][a] = 0;
      news_topic_sum_init (&sum);
      news_topic_sum_add (&sum, &prints[a].topic);
      for (guint b = 0; b < a; b++)
        members->links[a][b] = members->links[b][a] =
            news_topic_sum_dot (&sum, &prints[b].topic)
            * news_caption_allowance (prints[a].type == NEWS_TYPE_TEXT,
                                      prints[b].type == NEWS_TYPE_TEXT);
    }
}

static void
unite (Members *members, guint into, guint from)
{
  float within =
      members->links[into][into] + members->links[from][from] + members->links[into][from];
  for (guint i = 0; i < members->count; i++)
    {
      members->links[i][into] = members->links[into][i] += members->links[from][i];
      members->clusters[i] = members->clusters[i] == from ? into : members->clusters[i];
    }
  guint size = members->sizes[into] += members->sizes[from];
  members->sizes[from] = 0;
  members->links[into][into] = within;
  members->discounts[into] = news_cohesion_discount (2 * within / (size * (size - 1)), size);
}

static gboolean
unite_closest (Members *members, float least)
{
  guint into = 0, from = 0;
  for (guint b = 0; b < members->count; b++)
    for (guint a = 0; a < b && members->sizes[b] > 0; a++)
      {
        if (members->sizes[a] == 0)
          continue;
        float similarity = members->links[a][b] / (members->sizes[a] * members->sizes[b])
                           * members->discounts[a] * members->discounts[b]
                           * news_size_allowance (members->sizes[a], members->sizes[b]);
        if (similarity >= least)
          {
            least = similarity;
            into = a;
            from = b;
          }
      }
  if (from != 0)
    unite (members, into, from);
  return from != 0;
}

static void
add_in_english (NewsTopicSum *sum, const NewsTopic *topic)
{
  NewsTopic english;
  news_topic_translate (&english, topic, NEWS_TOPIC_TERMS);
  news_topic_sum_init (sum);
  news_topic_sum_add (sum, &english);
}

/* The cluster of the member that is most like @foreign. */
static guint
cluster_for (const Members *members, const NewsFingerprint *foreign)
{
  NewsTopicSum own, other;
  add_in_english (&own, &foreign->topic);
  guint best = 0;
  float most = 0;
  for (guint i = 0; i < members->count; i++)
    {
      add_in_english (&other, &members->prints[i].topic);
      float cosine = news_topic_sum_overlap (&own, &other).cosine;
      best = cosine > most ? members->clusters[i] : best;
      most = MAX (most, cosine);
    }
  return best;
}

gboolean
news_event_split_review (NewsStore *store, gint64 event, float threshold, GError **error)
{
  guint size = news_fingerprints_count_of_event (store, event, MEMBERS_MAX + 1);
  if (memchr (reviewed_sizes, size, sizeof reviewed_sizes) == NULL
      || !news_event_may_be_split (store, event))
    return TRUE;

  Members members;
  load_members (store, event, &members);
  while (unite_closest (&members, threshold * THRESHOLD_SHARE))
    continue;

  gint64 events[MEMBERS_MAX] = { event };
  for (guint i = 1; i < members.count; i++)
    {
      guint cluster = members.clusters[i];
      if (cluster == i)
        events[i] = news_event_create (store);
      if (cluster == i && news_story_of_event (store, event) != 0)
        news_story_chain (store, event, events[i]);
      if (cluster != 0)
        news_event_move_item (store, members.prints[i].item, events[cluster]);
    }
  gboolean is_split = members.count > 0 && members.sizes[0] < members.count;
  for (guint i = MEMBERS_MAX - members.n_foreign; is_split && i < MEMBERS_MAX; i++)
    {
      const NewsFingerprint *print = &members.prints[i];
      news_event_move_item (store, print->item, events[cluster_for (&members, print)]);
    }
  return news_db_ok (store, error);
}
