#include "ingest/compare/event-split.h"

#include "catalogue/events.h"
#include "ingest/compare/topic.h"

#include <math.h>

#define MEMBERS_MAX 32
#define SIDE_MIN 2
#define ITERATIONS 16
#define ACROSS_SHARE 0.74f /* of the similarity within the looser side */
#define ACROSS_MAX 1.8f    /* times the threshold */

/* Reviews cost the square of the size, so they thin out as an event grows. */
static const guint8 reviewed_sizes[] = { 4, 5, 6, 8, 10, 12, 15, 18, 22, 26, MEMBERS_MAX };

typedef struct
{
  guint count;
  gint64 items[MEMBERS_MAX];
  float cosines[MEMBERS_MAX][MEMBERS_MAX];
  gboolean leaves[MEMBERS_MAX];
} Members;

static void
load_members (NewsStore *store, gint64 event, Members *members)
{
  NewsFingerprint prints[MEMBERS_MAX];
  NewsTopicSum sum;
  guint count = news_fingerprints_of_event (store, event, prints, MEMBERS_MAX);
  /* Else the two languages would be the two sides. */
  members->count = count > 0 ? news_topics_keep_language (prints, count,
                                                          news_topic_is_chinese (&prints[0].topic))
                             : 0;
  for (guint a = 0; a < members->count; a++)
    {
      members->items[a] = prints[a].item;
      members->cosines[a][a] = 0;
      news_topic_sum_init (&sum);
      news_topic_sum_add (&sum, &prints[a].topic);
      for (guint b = 0; b < a; b++)
        members->cosines[a][b] = members->cosines[b][a] =
            news_topic_sum_dot (&sum, &prints[b].topic);
    }
}

static void
centre_and_scale (float *values, guint count)
{
  float mean = 0, squares = G_MINFLOAT;
  for (guint i = 0; i < count; i++)
    mean += values[i] / count;
  for (guint i = 0; i < count; i++)
    {
      values[i] -= mean;
      squares += values[i] * values[i];
    }
  for (guint i = 0; i < count; i++)
    values[i] /= sqrtf (squares);
}

/* Splits along the members' principal axis, which power iteration finds. Giving each the same
 * likeness to itself keeps the eigenvalues positive without letting one odd member be the axis. */
static void
choose_sides (Members *members)
{
  float axis[MEMBERS_MAX], next[MEMBERS_MAX], self = 0;
  guint count = members->count;
  for (guint a = 0; a < count; a++)
    for (guint b = 0; b < a; b++)
      self = MAX (self, members->cosines[a][b]);

  memcpy (axis, members->cosines[count - 1], count * sizeof *axis);
  axis[count - 1] = self;
  centre_and_scale (axis, count);
  for (guint round = 0; round < ITERATIONS; round++)
    {
      for (guint a = 0; a < count; a++)
        {
          next[a] = self * axis[a];
          for (guint b = 0; b < count; b++)
            next[a] += members->cosines[a][b] * axis[b];
        }
      memcpy (axis, next, count * sizeof *axis);
      centre_and_scale (axis, count);
    }
  for (guint a = 0; a < count; a++)
    members->leaves[a] = (axis[a] > 0) != (axis[0] > 0);
}

static gboolean
sides_are_apart (const Members *members, float threshold)
{
  /* By how many of the pair leave. */
  float sums[3] = { 0 };
  guint pairs[3] = { 0 };
  for (guint a = 0; a < members->count; a++)
    for (guint b = 0; b < a; b++)
      {
        sums[members->leaves[a] + members->leaves[b]] += members->cosines[a][b];
        pairs[members->leaves[a] + members->leaves[b]]++;
      }
  if (pairs[0] == 0 || pairs[2] == 0)
    return FALSE;
  float across = sums[1] / pairs[1], within = MIN (sums[0] / pairs[0], sums[2] / pairs[2]);
  return across < ACROSS_SHARE * within && across < ACROSS_MAX * threshold;
}

gboolean
news_event_split_review (NewsStore *store, gint64 event, float threshold, GError **error)
{
  guint size = news_fingerprints_count_of_event (store, event, MEMBERS_MAX + 1);
  if (memchr (reviewed_sizes, size, sizeof reviewed_sizes) == NULL
      || !news_event_may_be_parted (store, event))
    return TRUE;

  Members members;
  load_members (store, event, &members);
  if (members.count < 2 * SIDE_MIN)
    return TRUE;
  choose_sides (&members);
  if (!sides_are_apart (&members, threshold))
    return TRUE;

  gint64 other = news_event_create (store, error);
  for (guint i = 0; other != 0 && i < members.count; i++)
    if (members.leaves[i] && !news_event_move_item (store, members.items[i], other, error))
      return FALSE;
  return other != 0;
}
