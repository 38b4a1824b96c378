#include "ingest/compare/group.h"

#include <math.h>

#define HALVING_DAYS 6.0f
#define SPAN_DAYS 14

#define USUAL_COHESION 0.2f
#define COHESION_MAX 0.5f
#define COHESION_DOUBT 1.0f /* so many items' worth of the usual cohesion is assumed */
#define COHESION_POWER 0.6f /* much more, and two halves of one tight event would stay apart */

#define CAPTION_BOOST 1.5f
#define LONE_PAIR_DISCOUNT 0.75f /* one lone item is often near another by chance */
#define SIZE_GAIN 0.3f
#define UNDATED_PENALTY 0.2f
#define TIMELESS_PENALTY 0.4f
#define ONE_SOURCE_DISCOUNT 0.75f
#define BACKGROUND_SHARE 0.3f
#define UNDATED_BACKGROUND_SHARE 0.15f
#define TOP_TERM_SHARE 0.5f /* one word in common, however weighty, may be chance */
#define OWN_SUBJECT_PENALTY 0.5f

#define BRIEF_TERMS 70
#define SHARED_TERMS 16  /* what a brief needs, */
#define SHARED_PART 0.5f /* or of its terms */
#define SHARED_POWER 1.5f
#define SHARED_PAIRS_POWER 0.4f

#define FOREIGN_NAMES_PENALTY 3.0f
#define RIVAL_NAMES_PENALTY 0.9f
#define ECHO_NEEDED 0.5f

#define NAMED_SHARE 0.25f   /* of a likeness: with less from names, it is vague */
#define HALVING_ITEMS 12.0f /* a wholly vague likeness to an event of so many is halved */
#define UNDATED_SIZE_MAX 32

void
news_day_spread_add (NewsDaySpread *days, int day)
{
  if (day == 0)
    return;
  int count = news_day_to_count (day);
  days->first = days->count > 0 ? MIN (days->first, count) : count;
  days->last = days->count > 0 ? MAX (days->last, count) : count;
  days->mean += (count - days->mean) / ++days->count;
}

float
news_day_spread_nearness (const NewsDaySpread *a, const NewsDaySpread *b)
{
  if (a->count == 0 || b->count == 0)
    return 1;
  int span = MAX (a->last, b->last) - MIN (a->first, b->first);
  if (span > SPAN_DAYS && span > a->last - a->first && span > b->last - b->first)
    return 0;
  return 1 / (1 + fabsf (a->mean - b->mean) / HALVING_DAYS);
}

void
news_group_init (NewsItemGroup *group, gboolean in_english)
{
  memset (group, 0, G_STRUCT_OFFSET (NewsItemGroup, sum));
  group->in_english = in_english;
  group->is_brief = TRUE;
  news_topic_sum_init (&group->sum);
}

void
news_group_add (NewsItemGroup *group, const NewsFingerprint *print)
{
  NewsTopic english;
  gboolean translates = group->in_english && print->topic.is_chinese;
  if (translates)
    news_topic_translate (&english, &print->topic, NEWS_TOPIC_TERMS);
  news_topic_sum_add (&group->sum, translates ? &english : &print->topic);
  news_day_spread_add (&group->days, print->day);
  group->source = group->size == 0 || group->source == print->source ? print->source : 0;
  group->timeless += print->is_timeless && print->day == 0;
  group->size++;
  group->has_text |= print->type == NEWS_TYPE_TEXT;
  group->is_brief &= print->type == NEWS_TYPE_TEXT && print->topic.count < BRIEF_TERMS;
}

void
news_group_add_event (NewsItemGroup *group, NewsStore *store, const NewsFingerprint *member)
{
  NewsFingerprint members[NEWS_GROUP_SAMPLE];
  group->event = member->event;
  guint read = news_fingerprints_of_event (store, group->event, members, NEWS_GROUP_SAMPLE);
  guint count =
      read > 1 ? news_topics_keep_language (members, read, member->topic.is_chinese) : read;
  group->is_bilingual = count < read;
  if (count == 0)
    members[count++] = *member;
  for (guint i = 0; i < count; i++)
    news_group_add (group, &members[i]);
  if (read < NEWS_GROUP_SAMPLE && !group->is_bilingual)
    return;

  int began, ended;
  news_fingerprints_event_days (store, group->event, &began, &ended);
  news_day_spread_add (&group->days, began);
  news_day_spread_add (&group->days, ended);
  if (group->days.count == 0 && count == NEWS_GROUP_SAMPLE)
    group->size = news_fingerprints_count_of_event (store, group->event, UNDATED_SIZE_MAX);
}

float
news_caption_allowance (gboolean a_is_text, gboolean b_is_text)
{
  return a_is_text != b_is_text ? CAPTION_BOOST : 1;
}

/* From 0 to 1. Names that the other side lacks are the sign of one form filled in for two subjects:
 * any names in a brief, and elsewhere those that each side's headlines have. And one side's
 * headline, at least, must be of what the other says. */
static float
subject_discount (const NewsItemGroup *a, const NewsItemGroup *b, const NewsOverlap *overlap)
{
  float in_brief = a->is_brief && a->size <= b->size ? overlap->foreign[0] : 0;
  return MAX (1 - FOREIGN_NAMES_PENALTY * in_brief, 0)
         * (1 - OWN_SUBJECT_PENALTY * MIN (overlap->own_subject[0], overlap->own_subject[1]))
         * (1 - RIVAL_NAMES_PENALTY * overlap->rival_names) * MIN (overlap->echo / ECHO_NEEDED, 1);
}

/* From 0 to 1. A happening has names. Sides that share only common words may be on a standing
 * subject: the more likely, the more items have gathered. */
static float
vagueness_discount (const NewsItemGroup *a, const NewsItemGroup *b, const NewsOverlap *overlap)
{
  float vagueness = MAX (1 - overlap->named / (NAMED_SHARE * overlap->cosine), 0);
  float doubt = (a->size + b->size - 1) / HALVING_ITEMS;
  return 1 / (1 + vagueness * doubt * doubt);
}

/* From 0 to 1. Two reports of one happening have many terms in common, while a high cosine can come
 * from a firm's name or a few stock phrases. Agreement with several items needs less of that. */
static float
narrowness_discount (const NewsItemGroup *a, const NewsItemGroup *b, const NewsOverlap *overlap)
{
  guint terms = MIN (a->sum.fewest_terms, b->sum.fewest_terms);
  float needed = (terms < BRIEF_TERMS ? MIN (SHARED_TERMS, SHARED_PART * terms) : 1)
                 / powf (a->sum.topics * b->sum.topics, SHARED_PAIRS_POWER);
  return powf (MIN (overlap->shared / needed, 1), SHARED_POWER);
}

static float
dated_share (const NewsItemGroup *group)
{
  return MIN ((float) group->days.count / group->size, 1);
}

static float
timeless_share (const NewsItemGroup *group)
{
  return MIN ((float) group->timeless / group->sum.topics, 1);
}

static gboolean
have_one_source (const NewsItemGroup *a, const NewsItemGroup *b)
{
  return a->source != 0 && a->source == b->source;
}

/* How much a likeness to other events takes away. Where two sources' dated reports are like many
 * events, those are mostly of one great matter; elsewhere they are a subject or a form. */
static float
background_share (const NewsItemGroup *a, const NewsItemGroup *b)
{
  if (have_one_source (a, b))
    return BACKGROUND_SHARE;
  return UNDATED_BACKGROUND_SHARE * (1 - MIN (dated_share (a), dated_share (b)))
         + BACKGROUND_SHARE * (timeless_share (a) + timeless_share (b)) / 2;
}

/* From 0 to 1. News tells when a thing happened, so texts that tell of no day are more likely
 * advice or features. A text with no date is seldom of the very fortnight of a dated one that it is
 * like. And a source does not report one thing twice, though it repeats its forms and style. */
static float
text_discount (const NewsItemGroup *a, const NewsItemGroup *b)
{
  if (!a->has_text || !b->has_text)
    return 1;
  return (1 - TIMELESS_PENALTY * MIN (timeless_share (a), timeless_share (b)))
         * (1 - UNDATED_PENALTY * fabsf (dated_share (a) - dated_share (b)))
         * (have_one_source (a, b) ? ONE_SOURCE_DISCOUNT : 1);
}

/* From 0 to 1. The dates of a few items say little of a side that is otherwise undated. */
static float
time_discount (const NewsItemGroup *a, const NewsItemGroup *b)
{
  return powf (news_day_spread_nearness (&a->days, &b->days),
               MIN (dated_share (a), dated_share (b)));
}

float
news_cohesion_discount (float cohesion, guint count)
{
  float pairs = MAX (count, 1) - 1;
  float expected = (cohesion * pairs + USUAL_COHESION * COHESION_DOUBT) / (pairs + COHESION_DOUBT);
  return powf (USUAL_COHESION / CLAMP (expected, USUAL_COHESION, COHESION_MAX), COHESION_POWER);
}

float
news_size_allowance (guint a, guint b)
{
  return 1 + SIZE_GAIN * logf ((float) MAX (a, b) / MIN (a, b));
}

float
news_group_similarity (const NewsItemGroup *a, const NewsItemGroup *b, float background)
{
  NewsOverlap overlap = news_topic_sum_overlap (&a->sum, &b->sum);
  float evidence =
      overlap.cosine - TOP_TERM_SHARE * overlap.top - background_share (a, b) * background;
  if (evidence <= 0)
    return 0;
  return evidence * (a->size + b->size == 2 ? LONE_PAIR_DISCOUNT : 1)
         * news_size_allowance (a->sum.topics, b->sum.topics)
         * news_caption_allowance (a->has_text, b->has_text) * narrowness_discount (a, b, &overlap)
         * subject_discount (a, b, &overlap) * vagueness_discount (a, b, &overlap)
         * text_discount (a, b) * time_discount (a, b)
         * news_cohesion_discount (news_topic_sum_cohesion (&a->sum), a->sum.topics)
         * news_cohesion_discount (news_topic_sum_cohesion (&b->sum), b->sum.topics);
}
