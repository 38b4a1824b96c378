#include "ingest/compare/grouping.h"

#include "ingest/compare/group.h"

#define EVENTS_TRIED 3
#define TERMS_MIN 2
#define BACKGROUND_EVENTS 5

/* Shares of the threshold. */
#define NEIGHBOUR_SHARE 0.85f  /* what an event's nearest item must reach */
#define BRIDGE_SHARE 0.6f      /* what an item must reach with a second event to bring it in */
#define COUNTERPART_SHARE 1.3f /* with an item in the other language */
#define PAIRING_SHARE 0.7f     /* and between their events */

/* Between languages. */
#define TRANSLATION_LOSS 1.3f
#define SHARED_TERMS 10
#define SHARED_PART 0.35f /* or of a short text's terms */
#define WORDS_COSINE 0.04f
#define FOREIGN_NAMES_MAX 0.06f /* beyond the names that agree */

static gboolean
is_among (gint64 event, const gint64 *events, guint count)
{
  while (count > 0 && events[count - 1] != event)
    count--;
  return count > 0;
}

/* The nearest neighbour whose event is not among the @count in @tried, or NULL. One of the other
 * language would be near by a brand or a figure alone. */
static const NewsFingerprint *
next_lead (const NewsFingerprint *print, const NewsNeighbours *neighbours, float least,
           const gint64 *tried, guint count)
{
  const NewsFingerprint *lead = NULL;
  for (guint i = 0; i < neighbours->count; i++)
    {
      const NewsFingerprint *other = &neighbours->all[i].print;
      float similarity =
          neighbours->all[i].cosine
          * news_caption_allowance (print->type == NEWS_TYPE_TEXT, other->type == NEWS_TYPE_TEXT);
      if (similarity < least || other->state == NEWS_STATE_TRASHED
          || is_among (other->event, tried, count))
        continue;

      NewsDaySpread days = { 0 }, its_days = { 0 };
      news_day_spread_add (&days, print->day);
      news_day_spread_add (&its_days, other->day);
      similarity *= news_day_spread_nearness (&days, &its_days);
      if (similarity >= least && similarity > 0
          && other->topic.is_chinese == print->topic.is_chinese)
        {
          least = similarity;
          lead = other;
        }
    }
  return lead;
}

/* The mean cosine with the nearest events other than @event. It is high for one more piece on a
 * standing subject or in a routine form, which is about as like many events as it is like this one.
 */
static float
background_of (const NewsNeighbours *neighbours, gint64 event)
{
  gint64 seen[BACKGROUND_EVENTS + 1] = { event };
  float sum = 0;
  for (guint i = 0, count = 1; i < neighbours->count && count <= BACKGROUND_EVENTS; i++)
    if (!is_among (neighbours->all[i].print.event, seen, count))
      {
        seen[count++] = neighbours->all[i].print.event;
        sum += neighbours->all[i].cosine;
      }
  return sum / BACKGROUND_EVENTS;
}

void
news_grouping_choose (NewsStore *store, const NewsFingerprint *print,
                      const NewsNeighbours *neighbours, float threshold, gint64 barred,
                      NewsMatch *match)
{
  NewsItemGroup own, events[EVENTS_TRIED], *best = NULL;
  float similarities[EVENTS_TRIED], most = threshold;
  gint64 tried[EVENTS_TRIED + 1] = { barred };
  guint count = 0;
  for (; count < EVENTS_TRIED && print->topic.count >= TERMS_MIN; count++)
    {
      const NewsFingerprint *lead =
          next_lead (print, neighbours, threshold * NEIGHBOUR_SHARE, tried, count + 1);
      if (lead == NULL)
        break;
      if (count == 0)
        {
          news_group_init (&own, FALSE);
          news_group_add (&own, print);
        }
      tried[count + 1] = lead->event;
      news_group_init (&events[count], FALSE);
      news_group_add_event (&events[count], store, lead);
      similarities[count] =
          news_group_similarity (&own, &events[count], background_of (neighbours, lead->event));
      best = similarities[count] >= most ? &events[count] : best;
      most = MAX (most, similarities[count]);
    }
  if (best == NULL)
    return;

  match->event = best->event;
  match->similarity = most;
  /* An item that reports two meetings does not make them one. */
  gboolean is_bridged[EVENTS_TRIED];
  for (guint i = 0; i < count; i++)
    is_bridged[i] = &events[i] != best && similarities[i] >= threshold * BRIDGE_SHARE
                    && news_topic_sum_overlap (&events[i].sum, &best->sum).rival_names < 1;
  news_group_add (best, print);
  for (guint i = 0; i < count && match->also_event == 0; i++)
    if (is_bridged[i]
        && news_group_similarity (&events[i], best, background_of (neighbours, best->event))
               >= threshold)
      match->also_event = events[i].event;
}

/* Glosses blur words, so a cosine alone is weak evidence. Many terms must agree, and not only
 * names, or it is another piece of news about one country. Nor may each side have names of its own,
 * or it is a like happening elsewhere. Names that have no gloss count for neither. */
static float
likeness_in_translation (const NewsItemGroup *a, const NewsItemGroup *b)
{
  NewsOverlap overlap = news_topic_sum_overlap (&a->sum, &b->sum);
  float needed = MIN (SHARED_TERMS, SHARED_PART * MIN (a->sum.fewest_terms, b->sum.fewest_terms));
  gboolean agrees =
      overlap.shared >= needed && overlap.cosine - overlap.named >= WORDS_COSINE
      && overlap.rival_names == 0
      && MIN (overlap.foreign[0], overlap.foreign[1]) < FOREIGN_NAMES_MAX + overlap.named;
  return agrees ? overlap.cosine : 0;
}

/* The item of the other language that reports the same, or NULL. Raises *@least to its likeness. */
static const NewsFingerprint *
find_counterpart (const NewsFingerprint *print, const NewsNeighbours *foreign, float *least)
{
  NewsItemGroup own, other;
  news_group_init (&own, TRUE);
  news_group_add (&own, print);

  const NewsFingerprint *best = NULL;
  for (const NewsNeighbour *each = foreign->all; each < foreign->all + foreign->count; each++)
    {
      news_group_init (&other, TRUE);
      news_group_add (&other, &each->print);
      float likeness = likeness_in_translation (&own, &other);
      if (likeness >= *least && each->print.state != NEWS_STATE_TRASHED)
        {
          *least = likeness;
          best = &each->print;
        }
    }
  return best;
}

/* An event takes in one of the other language only once, or running stories would form chains.
 * After that the item goes to whichever of the two it is more like. */
void
news_grouping_pair (NewsStore *store, const NewsFingerprint *print, const NewsNeighbours *foreign,
                    float threshold, NewsMatch *match)
{
  float likeness = threshold * COUNTERPART_SHARE;
  const NewsFingerprint *counterpart =
      foreign->count > 0 ? find_counterpart (print, foreign, &likeness) : NULL;
  if (counterpart == NULL || counterpart->event == match->event
      || counterpart->event == match->also_event)
    return;

  NewsItemGroup own, other;
  NewsFingerprint joined = *print;
  joined.event = match->event;
  news_group_init (&own, TRUE);
  news_group_add_event (&own, store, &joined);
  news_group_init (&other, TRUE);
  news_group_add_event (&other, store, counterpart);
  float nearness = news_day_spread_nearness (&own.days, &other.days);
  float between_events = news_topic_sum_overlap (&own.sum, &other.sum).cosine * nearness;
  if (match->event != 0 && match->also_event == 0 && !own.is_bilingual && !other.is_bilingual
      && between_events >= threshold * PAIRING_SHARE)
    match->also_event = other.event;
  else if (nearness > 0 && likeness * TRANSLATION_LOSS > match->similarity)
    *match = (NewsMatch){ .event = other.event, .similarity = likeness };
}
