#include "ingest/compare/grouping.h"

#include <math.h>

#define EVENTS_TRIED 3
#define MEMBERS (NEWS_SUM_TOPICS - 2)
#define TERMS_MIN 2
#define NEIGHBOUR_SHARE 0.7f /* of the threshold: what an event's nearest item must reach */
#define BRIDGE_SHARE 0.6f    /* what a story must reach with a second event to bring it in */
#define MERGE_SHARE 1.8f     /* and what the two events must then reach with each other */
#define CAPTION_BOOST 1.5f   /* a caption holds little of its story */
#define FREE_DAYS 1.5f
#define HALVING_DAYS 8.0f
#define SPAN_DAYS 14
#define COUNTERPART_SHARE 1.3f /* of the threshold, with a story in the other language */
#define PAIRING_SHARE 0.7f     /* and between their events */
#define PART_COSINE 0.1f
#define BRIEF_TERMS 70
#define FOREIGN_NAMES_PENALTY 3.0f
#define NAMED_SHARE 0.25f   /* of a likeness: with less from names, it is vague */
#define HALVING_ITEMS 12.0f /* a wholly vague likeness to an event of so many is halved */
#define UNDATED_SIZE_MAX 32

/* Days are counted from 1970. */
typedef struct
{
  guint count; /* 0 if nothing has a date */
  float mean;
  int first;
  int last;
} Days;

typedef struct
{
  const NewsFingerprint *print;
  gboolean is_brief;
  gboolean is_chinese;
  Days days;
  NewsTopic names;
} Record;

typedef struct
{
  gint64 event;
  guint size; /* counted beyond MEMBERS only if it is undated, when no time ends its growth */
  Days days;
  gboolean has_text;
  gboolean is_bilingual;
  NewsTopicSum sum;
  float similarity; /* to the story */
} Event;

static void
add_day (Days *days, int day)
{
  if (day == 0)
    return;
  int count = news_day_to_count (day);
  days->first = days->count > 0 ? MIN (days->first, count) : count;
  days->last = days->count > 0 ? MAX (days->last, count) : count;
  days->mean += (count - days->mean) / ++days->count;
}

/* From 0 to 1. Time says nothing against what is undated. */
static float
nearness (const Days *a, const Days *b)
{
  if (a->count == 0 || b->count == 0)
    return 1;
  int span = MAX (a->last, b->last) - MIN (a->first, b->first);
  if (span > SPAN_DAYS && span > a->last - a->first && span > b->last - b->first)
    return 0;
  float apart = MAX (fabsf (a->mean - b->mean) - FREE_DAYS, 0) / HALVING_DAYS;
  return 1 / (1 + apart * apart);
}

static void
add_in_english (NewsTopicSum *sum, const NewsTopic *topic)
{
  NewsTopic english = *topic;
  if (news_topic_is_chinese (topic))
    news_topic_translate (&english, topic);
  news_topic_sum_add (sum, &english);
}

/* The event of @member, as its items in that one's language tell it. */
static void
load_event (NewsStore *store, const NewsFingerprint *member,
            void (*add) (NewsTopicSum *, const NewsTopic *), Event *event)
{
  NewsFingerprint members[MEMBERS];
  gint64 number = member->event;
  guint read = news_fingerprints_of_event (store, number, members, MEMBERS);
  guint count =
      read > 1 ? news_topics_keep_language (members, read, news_topic_is_chinese (&member->topic))
               : read;
  event->event = number;
  event->is_bilingual = count < read;
  if (count == 0)
    members[count++] = *member;
  event->size = count;
  event->days = (Days){ 0 };
  event->has_text = FALSE;
  news_topic_sum_init (&event->sum);
  for (guint i = 0; i < count; i++)
    {
      add (&event->sum, &members[i].topic);
      add_day (&event->days, members[i].day);
      event->has_text |= members[i].type == NEWS_TYPE_TEXT;
    }
  if (read == MEMBERS || event->is_bilingual)
    {
      int began, ended;
      news_fingerprints_event_days (store, number, &began, &ended);
      add_day (&event->days, began);
      add_day (&event->days, ended);
      if (event->days.count == 0 && count == MEMBERS)
        event->size = news_fingerprints_count_of_event (store, number, UNDATED_SIZE_MAX);
    }
}

static float
allowance (gboolean a_is_text, gboolean b_is_text)
{
  return a_is_text != b_is_text ? CAPTION_BOOST : 1;
}

/* From 0 to 1. A happening has names. A brief whose own are foreign to the event fills in the same
 * form for another subject. A story that shares only common words may be on a standing subject:
 * the more likely, the more items have gathered, or if one side alone has a date. */
static float
naming (const Record *record, const Event *event)
{
  const NewsTopicSum *sum = &event->sum;
  float foreign = record->is_brief ? news_topic_sum_foreignness (sum, &record->names) : 0;
  float needed = NAMED_SHARE * news_topic_sum_dot (sum, &record->print->topic);
  float named = news_topic_sum_dot (sum, &record->names);
  float vagueness = named < needed ? 1 - named / needed : 0;
  gboolean is_half_dated = record->print->type == NEWS_TYPE_TEXT && event->has_text
                           && (record->days.count == 0) != (event->days.count == 0);
  float doubt = MAX (event->size / HALVING_ITEMS, is_half_dated);
  return MAX (1 - FOREIGN_NAMES_PENALTY * foreign, 0) / (1 + vagueness * doubt * doubt);
}

/* The nearest neighbour whose event is not among the @count in @tried, or NULL. One of the other
 * language would be near by a brand or a figure alone. */
static const NewsFingerprint *
next_lead (const Record *record, const NewsNeighbours *neighbours, float least, const gint64 *tried,
           guint count)
{
  const NewsFingerprint *lead = NULL;
  for (guint i = 0; i < neighbours->count; i++)
    {
      const NewsFingerprint *other = &neighbours->all[i].print;
      float similarity =
          neighbours->all[i].cosine
          * allowance (record->print->type == NEWS_TYPE_TEXT, other->type == NEWS_TYPE_TEXT);
      gboolean is_open = similarity >= least && other->state != NEWS_STATE_TRASHED;
      for (guint j = 0; j < count; j++)
        is_open &= other->event != tried[j];
      if (!is_open)
        continue;

      Days its_days = { 0 };
      add_day (&its_days, other->day);
      similarity *= nearness (&record->days, &its_days);
      if (similarity >= least && similarity > 0
          && news_topic_is_chinese (&other->topic) == record->is_chinese)
        {
          least = similarity;
          lead = other;
        }
    }
  return lead;
}

void
news_grouping_choose (NewsStore *store, const NewsFingerprint *print,
                      const NewsTextFingerprint *text, const NewsTopicSum *sum,
                      const NewsNeighbours *neighbours, float threshold, gint64 barred,
                      NewsMatch *match)
{
  Event events[EVENTS_TRIED], *best = NULL;
  gint64 tried[EVENTS_TRIED + 1] = { barred };
  Record record = { print, print->type == NEWS_TYPE_TEXT && text->n_terms < BRIEF_TERMS,
                    news_topic_is_chinese (&print->topic) };
  add_day (&record.days, print->day);

  guint count = 0;
  for (; count < EVENTS_TRIED && print->topic.count >= TERMS_MIN; count++)
    {
      Event *event = &events[count];
      const NewsFingerprint *lead =
          next_lead (&record, neighbours, threshold * NEIGHBOUR_SHARE, tried, count + 1);
      if (lead == NULL)
        break;
      tried[count + 1] = lead->event;
      if (count == 0)
        news_topic_select (&record.names, &print->topic, text, TRUE);
      load_event (store, lead, news_topic_sum_add, event);
      event->similarity = news_topic_sum_similarity (sum, &event->sum)
                          * allowance (print->type == NEWS_TYPE_TEXT, event->has_text)
                          * nearness (&record.days, &event->days) * naming (&record, event);
      if (event->similarity >= threshold && (best == NULL || event->similarity > best->similarity))
        best = event;
    }
  if (best == NULL)
    return;

  match->event = best->event;
  news_topic_sum_add (&best->sum, &print->topic);
  add_day (&best->days, print->day);
  for (Event *other = events; other < events + count && match->also_event == 0; other++)
    if (other != best && other->similarity >= threshold * BRIDGE_SHARE
        && news_topic_sum_similarity (&other->sum, &best->sum)
                   * nearness (&other->days, &best->days)
               >= threshold * MERGE_SHARE)
      match->also_event = other->event;
}

/* Glosses blur words, so a story's names and its other terms must each agree with @english: else
 * it is a like happening in another country, or another piece of news about one person. */
static gboolean
agrees_in_both_parts (const NewsFingerprint *print, const NewsTextFingerprint *text,
                      const NewsTopicSum *english)
{
  for (int names = FALSE; names <= TRUE; names++)
    {
      NewsTopic part, translated;
      news_topic_select (&part, &print->topic, text, names);
      news_topic_translate (&translated, &part);
      if (news_topic_sum_dot (english, &translated) < PART_COSINE)
        return FALSE;
    }
  return TRUE;
}

/* The story of the other language that reports the same, or NULL. */
static const NewsFingerprint *
find_counterpart (const NewsFingerprint *print, const NewsTextFingerprint *text,
                  const NewsNeighbours *foreign, float least)
{
  NewsTopicSum own, other;
  news_topic_sum_init (&own);
  add_in_english (&own, &print->topic);

  const NewsFingerprint *best = NULL;
  for (const NewsNeighbour *each = foreign->all; each < foreign->all + foreign->count; each++)
    {
      news_topic_sum_init (&other);
      add_in_english (&other, &each->print.topic);
      float similarity = news_topic_sum_similarity (&own, &other);
      if (similarity >= least && each->print.state != NEWS_STATE_TRASHED
          && agrees_in_both_parts (print, text, &other))
        {
          least = similarity;
          best = &each->print;
        }
    }
  return best;
}

/* An event takes in one of the other language only once, or running stories would form chains. */
void
news_grouping_pair (NewsStore *store, const NewsFingerprint *print, const NewsTextFingerprint *text,
                    const NewsNeighbours *foreign, float threshold, NewsMatch *match)
{
  if (foreign->count == 0 || match->also_event != 0)
    return;
  const NewsFingerprint *counterpart =
      find_counterpart (print, text, foreign, threshold * COUNTERPART_SHARE);
  if (counterpart == NULL || counterpart->event == match->event)
    return;

  Event own, other;
  NewsFingerprint joined = *print;
  joined.event = match->event;
  load_event (store, &joined, add_in_english, &own);
  load_event (store, counterpart, add_in_english, &other);
  if (news_topic_sum_similarity (&own.sum, &other.sum) * nearness (&own.days, &other.days)
      < threshold * PAIRING_SHARE)
    return;
  if (match->event == 0)
    match->event = other.event;
  else if (!own.is_bilingual && !other.is_bilingual)
    match->also_event = other.event;
}
