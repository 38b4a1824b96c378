/* A stretch of characters is cut into the likeliest words (Viterbi over
 * word frequencies). Beside the listed words compete unlisted names, priced by their characters:
 * a surname with a given name, a transliteration, a stem with 县 or 河. A title or a verb of speech
 * beside one makes it cheaper. Costs are tenths of -ln (probability). */
#include "ingest/analyse/names/chinese-words.h"

#define MAX_FOREIGN 9
#define TRAITS ((1U << NEWS_WORD_COST_SHIFT) - 1)

enum
{
  COST_UNKNOWN_CHARACTER = 150,
  COST_UNSEEN_IN_NAME = 112,
  COST_OWN_NAME = 90,
  COST_THREE_CHARACTERS = 58,
  COST_TWO_CHARACTERS = 76,
  COST_SURNAME_ALONE = 75,
  COST_LONG_SURNAME = 10,
  COST_FREQUENT_WORD = 92,
  COST_WORD_AS_NAME = 15,
  COST_FOREIGN = 72,
  COST_FOREIGN_STEP = 4,
  COST_PLACE = 45,
  GAIN_AFTER_TITLE = 36,
  GAIN_BEFORE_TITLE = 28,
  GAIN_BEFORE_SPEECH = 26,
  GAIN_AT_EDGE = 9,
  GAIN_IN_LIST = 14,
  GAIN_AT_DOT = 60,
  GAIN_AFTER_PLACE = 22,
};

static void
look_up_words (Reader *reader, guint start)
{
  Cell *cell = &reader->cells[start];
  guint64 hash = news_name_hash_step (0, cell->folded);
  guint32 word = cell->facts->word;
  guint limit = MIN (reader->length - start, MAX_WORD);

  cell->words[0] =
      word > TRAITS ? word : word | (guint32) COST_UNKNOWN_CHARACTER << NEWS_WORD_COST_SHIFT;
  cell->opens = word;
  for (cell->n_words = 1; cell->n_words < limit; cell->n_words++)
    {
      if (!(word & NEWS_WORD_PREFIX) && reader->own == NULL)
        break;
      hash = news_name_hash_step (hash, cell[cell->n_words].folded);
      word = word & NEWS_WORD_PREFIX ? news_word_traits (hash) : 0;
      if (reader->own != NULL && g_hash_table_contains (reader->own, &hash))
        word = (word & NEWS_WORD_PREFIX) | NEWS_WORD_PERSON
               | (guint32) COST_OWN_NAME << NEWS_WORD_COST_SHIFT;
      cell->words[cell->n_words] = word;
      cell->opens |= word;
    }
}

static inline void
offer (Reader *reader, guint start, guint end, int cost, Origin origin, guint32 traits)
{
  Cell *cell = &reader->cells[end];

  cost += reader->cells[start].cost;
  if (cost >= cell->cost)
    return;
  cell->cost = cost;
  cell->from = start;
  cell->origin = origin;
  cell->traits = traits;
}

static int
gain_at_mark (gunichar mark)
{
  return is_name_dot (mark) ? GAIN_AT_DOT : mark == 0x3001 ? GAIN_IN_LIST : GAIN_AT_EDGE;
}

static int
gain_before (const Reader *reader, guint start)
{
  guint32 traits = traits_before (reader, start);

  if (traits & PERSONAL_CUE)
    return GAIN_AFTER_TITLE;
  return start == 0                ? gain_at_mark (reader->before)
         : traits & NEWS_WORD_STOP ? GAIN_AT_EDGE / 2
                                   : 0;
}

static int
gain_after (const Reader *reader, guint end)
{
  guint32 opens = reader->cells[end].opens;

  if (end == reader->length)
    return gain_at_mark (reader->after);
  if (opens & NEWS_WORD_TITLE)
    return GAIN_BEFORE_TITLE;
  return opens & NEWS_WORD_SAYS                            ? GAIN_BEFORE_SPEECH
         : reader->cells[end].facts->word & NEWS_WORD_STOP ? GAIN_AT_EDGE
                                                           : 0;
}

static void
offer_person (Reader *reader, guint start, guint end, int cost, Origin origin)
{
  offer (reader, start, end, cost - gain_before (reader, start) - gain_after (reader, end), origin,
         NEWS_WORD_PERSON);
}

static int
cost_as (const Cell *cell, NewsCharacterPart part)
{
  if (cell->facts->word & NEWS_WORD_STOP)
    return COST_UNSEEN_IN_NAME + (cell->facts->costs[part] != 0 ? -10 : 30);
  return cell->facts->costs[part] != 0 ? cell->facts->costs[part] : COST_UNSEEN_IN_NAME;
}

static void
offer_given_names (Reader *reader, guint start, guint given, int cost)
{
  const Cell *cell = &reader->cells[given];

  if (given < reader->length && (cell->opens & NEWS_WORD_TITLE))
    offer_person (reader, start, given, cost + COST_SURNAME_ALONE, NATIVE_NAME);
  if (given + 1 <= reader->length)
    offer_person (reader, start, given + 1,
                  cost + COST_TWO_CHARACTERS + cost_as (cell, NEWS_AS_ONLY_GIVEN), NATIVE_NAME);
  if (given + 2 > reader->length)
    return;

  /* 高水平 and 李女士 only look like names. */
  guint32 word = cell->n_words > 1 ? cell->words[1] : 0;
  if ((word & NEWS_WORD_COMMON) && word >> NEWS_WORD_COST_SHIFT < COST_FREQUENT_WORD)
    cost += COST_WORD_AS_NAME;
  if (!(word & (NEWS_WORD_TITLE | NEWS_WORD_ROLE)))
    offer_person (reader, start, given + 2,
                  cost + COST_THREE_CHARACTERS + cost_as (cell, NEWS_AS_FIRST_GIVEN)
                      + cost_as (cell + 1, NEWS_AS_SECOND_GIVEN),
                  NATIVE_NAME);
}

static void
offer_foreign_names (Reader *reader, guint start)
{
  int cost = COST_FOREIGN + reader->cells[start].facts->costs[NEWS_AS_FOREIGN_START];

  if ((start == 0 && is_name_dot (reader->before))
      || (start + 1 == reader->length && is_name_dot (reader->after)))
    offer_person (reader, start, start + 1, cost, FOREIGN_NAME);
  for (guint last = start + 1; last < MIN (reader->length, start + MAX_FOREIGN); last++)
    {
      const guint8 *costs = reader->cells[last].facts->costs;

      if (costs[NEWS_AS_FOREIGN_END] == 0)
        return;
      offer_person (reader, start, last + 1, cost + costs[NEWS_AS_FOREIGN_END], FOREIGN_NAME);
      cost += cost_as (&reader->cells[last], NEWS_AS_FOREIGN_MIDDLE) + COST_FOREIGN_STEP;
    }
}

static void
offer_place_names (Reader *reader, guint start)
{
  guint32 before = traits_before (reader, start);
  int cost = COST_PLACE - (before & (NEWS_WORD_PLACE | NEWS_WORD_LOCATIVE) ? GAIN_AFTER_PLACE : 0);

  for (guint end = start + 1; end < MIN (reader->length, start + 4); end++)
    {
      guint32 ending = reader->cells[end].words[0];

      if (reader->cells[end - 1].facts->word & NEWS_WORD_STOP)
        return;
      cost += cost_as (&reader->cells[end - 1], NEWS_AS_PLACE);
      if (end > start + 1 && (ending & NEWS_WORD_FEATURE))
        offer (reader, start, end + 1, cost + (int) (ending >> NEWS_WORD_COST_SHIFT) / 2,
               PLACE_NAME, NEWS_WORD_PLACE);
    }
}

static void
offer_words (Reader *reader, guint start)
{
  const Cell *cell = &reader->cells[start];
  const guint8 *costs = cell->facts->costs;

  for (guint i = 0; i < cell->n_words; i++)
    {
      guint32 word = cell->words[i];
      int cost = (int) (word >> NEWS_WORD_COST_SHIFT);

      if (cost == 0)
        continue;
      if ((word & (NEWS_WORD_PERSON | NEWS_WORD_COMMON)) == NEWS_WORD_PERSON)
        offer_person (reader, start, start + i + 1, cost, LISTED);
      else if (word & TRAITS & ~(NEWS_WORD_SURNAME | NEWS_WORD_PREFIX) || i == 0)
        offer (reader, start, start + i + 1, cost, LISTED, word & TRAITS);
      if (word & NEWS_WORD_SURNAME)
        offer_given_names (reader, start, start + i + 1, 80 + COST_LONG_SURNAME);
    }
  if (costs[NEWS_AS_SURNAME] != 0)
    offer_given_names (reader, start, start + 1,
                       costs[NEWS_AS_SURNAME] + (cell->words[0] & NEWS_WORD_STOP ? 20 : 0));
  if (costs[NEWS_AS_FOREIGN_START] != 0)
    offer_foreign_names (reader, start);
  offer_place_names (reader, start);
}

guint
news_cut_chinese (Reader *reader, Word *words)
{
  guint n_words = 0;

  /* The tables are far larger than the processor's cache. */
  for (guint i = 0; i + 1 < reader->length; i++)
    __builtin_prefetch (&NEWS_NAME_TABLES->words[news_slot_home (
        hash_of (reader, i, i + 2), G_N_ELEMENTS (NEWS_NAME_TABLES->words))]);
  for (guint i = 0; i < reader->length; i++)
    {
      look_up_words (reader, i);
      reader->cells[i + 1].cost = G_MAXINT;
    }
  reader->cells[0].cost = 0;
  for (guint i = 0; i < reader->length; i++)
    offer_words (reader, i);

  for (guint end = reader->length; end > 0; end = reader->cells[end].from)
    n_words++;
  for (guint end = reader->length, i = n_words; end > 0; end = reader->cells[end].from)
    words[--i] = (Word){ reader->cells[end].from, end, reader->cells[end].origin,
                         reader->cells[end].traits };
  words[n_words] = (Word){ reader->length, reader->length };
  return n_words;
}
