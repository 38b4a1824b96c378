/* Each name is first taken for the largest place that has it, then for the namesake that the other
 * names support best. Mentions add weight to their place and to those around it, and the item goes
 * down from each heavy country for as long as one part holds a fair share of the weight. */
#include "ingest/analyse/names/places.h"

#include <math.h>

#include "base/record.h"
#include "ingest/analyse/names/gazetteer.h"

#define MAX_NAMES 64 /* later ones are passing names in any text that has so many */
#define MAX_COUNTRIES 4
#define MAX_PARTS 3
#define IN_PASSING 0.9    /* the weight of a mention after the lead; 1 is the least that is filed */
#define TWICE 1.75        /* the least weight of a region or town */
#define SHORT_TEXT 2000.0 /* bytes; in a longer one, a town must be named more often */
/* In thousands. A smaller place needs the support of other names, as does a city's bare name. */
#define SMALL_TOWN 100
#define SMALL_CITY 400

typedef struct
{
  guint64 hash;
  guint64 beside; /* a place written next to it: "Paris, Texas", 辽宁朝阳 */
  const guint32 *namesakes;
  guint32 place;
  double weight;       /* for its country */
  double local_weight; /* for its region and town */
  gboolean sure;
  gboolean ordinary; /* 朝阳 is also the morning sun */
} Name;

typedef struct
{
  guint32 place;
  double weight;
} Tally;

typedef struct
{
  Name names[MAX_NAMES];
  guint n_names;
  Tally tallies[MAX_NAMES * 3];
  guint n_tallies;
} Reading;

static Name *
name_of (Reading *reading, guint64 hash)
{
  for (guint i = 0; i < reading->n_names; i++)
    if (reading->names[i].hash == hash)
      return &reading->names[i];

  const guint32 *namesakes = news_places_named (hash);
  if (*namesakes == 0 || reading->n_names == MAX_NAMES)
    return NULL;
  reading->names[reading->n_names] = (Name){ hash, 0, namesakes, *namesakes };
  return &reading->names[reading->n_names++];
}

static gboolean
are_adjacent (const NewsMention *first, const NewsMention *second)
{
  const char *end = first->text + first->length;

  return second->text == end || (second->text == end + 2 && end[0] == ',');
}

static gboolean
are_nested (guint32 one, guint32 other)
{
  return news_place_lies_in (one, other) || news_place_lies_in (other, one);
}

/* A round-up from 各地 or 全国 takes its examples from anywhere. */
static gboolean
is_nationwide (const NewsMentions *mentions)
{
  gssize length = mentions->body - mentions->start;

  return g_strstr_len (mentions->start, length, "各地") != NULL
         || g_strstr_len (mentions->start, length, "全国") != NULL;
}

static void
gather (Reading *reading, const NewsMentions *mentions)
{
  double in_passing =
      IN_PASSING * sqrt (SHORT_TEXT / MAX (mentions->end - mentions->body, SHORT_TEXT));
  gboolean nationwide = is_nationwide (mentions);
  Name *previous = NULL;

  for (guint i = 0; i < mentions->all->len; i++)
    {
      const NewsMention *mention = &g_array_index (mentions->all, NewsMention, i);
      gboolean hints = mention->kind == NEWS_MENTION_HINT;
      Name *name =
          hints || mention->kind == NEWS_MENTION_PLACE ? name_of (reading, mention->hash) : NULL;
      gboolean early = mention->text < mentions->rest;
      double weight =
          (early ? news_mention_weight (mentions, mention) : IN_PASSING) / (1.0 + hints);
      double local_weight = early ? weight : weight * in_passing / IN_PASSING;

      if (name != NULL && previous != NULL && are_adjacent (mention - 1, mention))
        {
          name->beside = previous->hash;
          previous->beside = name->hash;

          /* "Eugene, Oregon" names one place once. */
          if (!early && are_nested (name->place, previous->place))
            local_weight = 0;
        }
      previous = name;
      if (name == NULL)
        continue;
      name->weight += weight;
      name->local_weight +=
          nationwide && mention->text >= mentions->body ? local_weight / 4 : local_weight;
      name->sure |= mention->sure;
      name->ordinary = mention->ordinary;
    }
}

/* "Iowa, Nevada" are two states, though Iowa has a town called Nevada. */
static gboolean
is_in_list (const Name *name, guint32 place, guint32 beside)
{
  return news_place (name->namesakes[0])->parent == news_place (beside)->parent
         && news_place (place)->thousands < SMALL_CITY;
}

/* How well the other names fit with @name meaning @place, in powers of ten of population. */
static double
support (const Reading *reading, const Name *name, guint32 place)
{
  guint32 country = news_place_country (place);
  guint32 region = news_place (place)->parent;
  double best = 0;

  for (const guint32 *beside = news_places_named (name->beside); *beside != 0; beside++)
    if (are_nested (place, *beside) && !is_in_list (name, place, *beside))
      return news_place (*beside)->parent != 0 || place == country ? 5 : 4;
  for (const Name *other = reading->names; other < reading->names + reading->n_names; other++)
    {
      if (other == name || other->place == 0)
        continue;
      if (news_place_country (other->place) != country)
        best = MAX (best, place == country && news_place (other->place)->parent == 0 ? 0.3 : 0);
      else if (other->place == country && place != country)
        best = MAX (best, 0.8);
      else if (other->place == place || are_nested (place, other->place))
        best = MAX (best, 1.6);
      else
        best = MAX (best, news_place (other->place)->parent == region ? 1.2 : 0.8);
    }
  return best;
}

static void
settle (const Reading *reading, Name *name)
{
  double best = -1;
  double best_support = 0;

  for (const guint32 *place = name->namesakes; *place != 0; place++)
    {
      const NewsPlace *facts = news_place (*place);
      double backing = support (reading, name, *place);
      double score = log10 (facts->thousands + 1) + backing + (facts->parent == 0 ? 0.4 : 0);

      if (score > best)
        {
          best = score;
          best_support = backing;
          name->place = *place;
        }
    }

  const NewsPlace *chosen = news_place (name->place);
  gboolean stands_alone = name->sure && name->namesakes[1] == 0 && reading->n_names == 1;
  if (chosen->parent != 0 && chosen->thousands < (name->sure ? SMALL_TOWN : SMALL_CITY)
      && !stands_alone && best_support < (name->sure || chosen->thousands >= SMALL_TOWN ? 0.5 : 1))
    name->place = 0;
  if (name->ordinary && chosen->parent != 0 && best_support == 0 && name->weight < 4)
    name->place = 0;
}

static void
add_weight (Reading *reading, const Name *name)
{
  for (guint32 place = name->place; place != 0; place = news_place (place)->parent)
    {
      guint i = 0;

      while (i < reading->n_tallies && reading->tallies[i].place != place)
        i++;
      if (i == reading->n_tallies)
        reading->tallies[reading->n_tallies++] = (Tally){ place, 0 };
      reading->tallies[i].weight +=
          news_place (place)->parent == 0 ? name->weight : name->local_weight;
    }
}

static int
heavier_first (gconstpointer first, gconstpointer second, G_GNUC_UNUSED gpointer unused)
{
  double difference = ((const Tally *) second)->weight - ((const Tally *) first)->weight;

  return (difference > 0) - (difference < 0);
}

/* Files the item under the heavy parts of @whole (0 is the world), or else under @whole itself. */
static void
descend (const Reading *reading, Tally whole, GPtrArray **keys)
{
  guint room = whole.place == 0 ? MAX_COUNTRIES : MAX_PARTS;
  double least = whole.place == 0 ? 1 : MAX (TWICE, whole.weight / 5);
  guint taken = 0;

  for (guint i = 0; i < reading->n_tallies && taken < room; i++)
    {
      Tally part = reading->tallies[i];

      if (news_place (part.place)->parent != whole.place || part.weight < least)
        continue;
      if (taken++ == 0)
        least = MAX (least, MAX (MIN (part.weight, TWICE), part.weight * 0.4));
      descend (reading, part, keys);
    }
  if (taken == 0 && whole.place != 0)
    news_texts_add (keys, news_place_key (whole.place));
}

void
news_choose_places (const NewsMentions *mentions, GPtrArray **keys)
{
  Reading reading;

  reading.n_names = reading.n_tallies = 0;
  gather (&reading, mentions);
  for (guint i = 0; i < reading.n_names; i++)
    settle (&reading, &reading.names[i]);
  for (guint i = 0; i < reading.n_names; i++)
    add_weight (&reading, &reading.names[i]);
  g_qsort_with_data (reading.tallies, (int) reading.n_tallies, sizeof (Tally), heavier_first, NULL);
  descend (&reading, (Tally){ 0 }, keys);
}
