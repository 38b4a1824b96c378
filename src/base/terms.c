#include "base/terms.h"

#include "base/tokens.h"

/* BM25's constants. The usual length is fixed, so that an impact never depends on the store. */
#define K1 1.2f
#define B 0.75f
#define USUAL_TOKENS 400

#define BODY_LEVELS NEWS_IMPACT_ABSTRACT
#define FIELD_LEVELS (NEWS_IMPACT_TITLE - NEWS_IMPACT_ABSTRACT)

typedef struct
{
  NewsTerm term;
  guint32 count;
  guint32 place; /* the lowest impact of the best field that has it */
} Tally;

/* A hash table with open addressing, at most half full. */
typedef struct
{
  guint32 *slots; /* one more than a place in @tallies */
  guint bits;
  Tally *tallies;
  guint n_tallies;
  guint tokens;
} Counter;

static inline guint32 *
find_slot (const Counter *counter, NewsTerm term)
{
  gsize at = term * 0x9e3779b97f4a7c15 >> (64 - counter->bits);

  while (counter->slots[at] != 0 && counter->tallies[counter->slots[at] - 1].term != term)
    at = (at + 1) & (((gsize) 1 << counter->bits) - 1);
  return &counter->slots[at];
}

static void
resize (Counter *counter, guint bits)
{
  g_free (counter->slots);
  counter->bits = bits;
  counter->slots = g_new0 (guint32, (gsize) 1 << bits);
  counter->tallies = g_renew (Tally, counter->tallies, (gsize) 1 << (bits - 1));
  for (guint i = 0; i < counter->n_tallies; i++)
    *find_slot (counter, counter->tallies[i].term) = i + 1;
}

static inline void
count_term (Counter *counter, NewsTerm term, guint place)
{
  if (G_UNLIKELY (counter->n_tallies == 1u << (counter->bits - 1)))
    resize (counter, counter->bits + 2);

  guint32 *slot = find_slot (counter, term);
  if (*slot == 0)
    {
      counter->tallies[counter->n_tallies] = (Tally){ term, 0, place };
      *slot = ++counter->n_tallies;
    }
  /* An abstract mostly repeats the body. */
  counter->tallies[*slot - 1].count += place != NEWS_IMPACT_ABSTRACT;
}

/* The best field must be counted first. */
static void
count_field (Counter *counter, const char *text, guint place)
{
  NewsScanner scanner = news_scanner (text);
  NewsTerm previous = 0;

  for (NewsToken token; news_scanner_next (&scanner, &token); previous = token.term)
    {
      count_term (counter, token.term, place);
      if (token.joined)
        count_term (counter, news_term_of_pair (previous, token.term), place);
      else if (token.letters != 0)
        count_term (counter, token.letters, place);
      counter->tokens++;
    }
}

double
news_impact_weight (guint impact)
{
  if (impact < NEWS_IMPACT_ABSTRACT)
    return 0.6 * (impact + 0.5) / BODY_LEVELS;
  return (impact < NEWS_IMPACT_TITLE ? 0.1 : 0.45)
         + 0.6 * (impact % FIELD_LEVELS + 0.5) / FIELD_LEVELS;
}

GBytes *
news_terms_of_record (const NewsRecord *record)
{
  Counter counter = { 0 };

  resize (&counter, 12);
  count_field (&counter, record->found.title, NEWS_IMPACT_TITLE);
  count_field (&counter, record->found.abstract, NEWS_IMPACT_ABSTRACT);
  count_field (&counter, record->body, 0);

  float damping = K1 * (1 - B + B * (float) counter.tokens / USUAL_TOKENS);
  guint64 *terms = g_new (guint64, counter.n_tallies);
  for (guint i = 0; i < counter.n_tallies; i++)
    {
      const Tally *tally = &counter.tallies[i];
      float count = (float) MAX (tally->count, 1);
      guint levels = tally->place == 0 ? BODY_LEVELS : FIELD_LEVELS;
      guint level = (guint) ((float) levels * count / (count + damping));

      terms[i] = tally->term << NEWS_IMPACT_BITS | (tally->place + MIN (level, levels - 1));
    }
  g_free (counter.slots);
  g_free (counter.tallies);
  return g_bytes_new_take (terms, counter.n_tallies * sizeof *terms);
}
