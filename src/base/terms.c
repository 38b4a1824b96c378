/* Each distinct term is a native guint64, `term << NEWS_IMPACT_BITS | impact`, and then its marks.
 * NEWS_MARKS_PADDING ends the whole. */
#include "base/terms.h"

#include "base/common-words.h"
#include "base/furniture.h"

/* BM25's constants. The usual length is fixed, so that an impact never depends on the store. */
#define K1 1.2f
#define B 0.75f
#define USUAL_TOKENS 400

#define SPARSENESS 2 /* bits by which the slots outnumber the terms */

#define BODY_LEVELS NEWS_IMPACT_ABSTRACT
#define FIELD_LEVELS (NEWS_IMPACT_TITLE - NEWS_IMPACT_ABSTRACT)

typedef struct
{
  NewsTerm term;
  guint32 count;
  guint32 lowest_impact; /* of the best part that has it */
  guint32 n_marks;
  guint32 next_mark; /* while marks are sorted by term */
} Tally;

typedef struct
{
  guint32 tally;
  guint32 mark; /* its low half */
} Use;

/* A hash table with open addressing, at most a quarter full. */
typedef struct
{
  guint32 *slots; /* places in @tallies, 0 if free */
  guint bits;
  Tally
      *tallies; /* from 1; the first holds the term that is sought, so a free slot ends a search */
  guint n_tallies;
  guint tokens;

  Use *uses; /* in the order of the text */
  gsize n_uses;
  gsize room;
  gsize part_ends[NEWS_N_TEXT_PARTS]; /* in @uses */
  NewsTextPart part;
  gboolean is_repetition;
} Counter;

static inline guint32 *
find_slot (const Counter *counter, NewsTerm term)
{
  gsize at = term * 0x9e3779b97f4a7c15 >> (64 - counter->bits);

  counter->tallies[0].term = term;
  while (G_UNLIKELY (counter->tallies[counter->slots[at]].term != term))
    at = (at + 1) & (((gsize) 1 << counter->bits) - 1);
  return &counter->slots[at];
}

static void
resize (Counter *counter, guint bits)
{
  g_free (counter->slots);
  counter->bits = bits;
  counter->slots = g_new0 (guint32, (gsize) 1 << bits);
  counter->tallies = g_renew (Tally, counter->tallies, ((gsize) 1 << (bits - SPARSENESS)) + 1);
  for (guint i = 1; i <= counter->n_tallies; i++)
    *find_slot (counter, counter->tallies[i].term) = i;
}

static inline __attribute__ ((always_inline)) Tally *
count_term (Counter *counter, NewsTerm term)
{
  static const guint32 lowest_impacts[NEWS_N_TEXT_PARTS] = {
    [NEWS_TEXT_TITLE] = NEWS_IMPACT_TITLE,
    [NEWS_TEXT_ABSTRACT] = NEWS_IMPACT_ABSTRACT,
  };

  if (G_UNLIKELY (counter->n_tallies == 1u << (counter->bits - SPARSENESS)))
    resize (counter, counter->bits + 2);

  /* Whether a term is new cannot be predicted, so there is no branch on it. */
  guint32 *slot = find_slot (counter, term), is_new = *slot == 0;
  counter->tallies[counter->n_tallies + 1] = (Tally){ term };
  counter->n_tallies += is_new;
  *slot |= counter->n_tallies & -is_new;

  Tally *tally = &counter->tallies[*slot];
  tally->lowest_impact = MAX (tally->lowest_impact, lowest_impacts[counter->part]);
  /* An abstract mostly repeats the body. */
  tally->count += counter->part != NEWS_TEXT_ABSTRACT;
  return tally;
}

static inline __attribute__ ((always_inline)) void
count_use (Counter *counter, NewsTerm term, guint32 mark)
{
  Tally *tally = count_term (counter, term);

  if (counter->is_repetition && tally->n_marks > 0)
    return;
  if (G_UNLIKELY (counter->n_uses == counter->room))
    counter->uses = g_renew (Use, counter->uses, counter->room = 4 * counter->room + 2048);
  counter->uses[counter->n_uses++] = (Use){ tally - counter->tallies, mark };
  tally->n_marks++;
}

static void
count_part (Counter *counter, const char *text, NewsTextPart part)
{
  g_autofree char *news = part != NEWS_TEXT_TITLE ? news_without_furniture (text) : NULL;
  NewsScanner scanner = news_scanner (news != NULL ? news : text);
  NewsTerm previous = 0;
  guint32 at = 0;
  guint common = 0;

  counter->part = part;
  for (NewsToken token; news_scanner_next (&scanner, &token); previous = token.term, at++)
    if (news_term_is_word (token.term))
      {
        count_use (counter, token.term, at << NEWS_CASE_BITS | token.letter_case);
        if (token.letters != 0)
          count_use (counter, token.letters, at << NEWS_CASE_BITS | NEWS_CASE_OTHER);
        if (previous != 0 && !news_term_is_word (previous))
          count_use (counter, news_term_beside_word (previous), at - 1);

        guint common_before = news_term_is_word (previous) ? common : 0;
        common = news_common_word (token.letters ?: token.term);
        if (common_before != 0 && common != 0)
          count_term (counter, news_term_of_common_pair (common_before, common));
      }
    else
      {
        count_term (counter, token.term);
        if (token.joined)
          count_use (counter, news_term_of_pair (previous, token.term), at - 1);
        else if (news_term_is_word (previous))
          count_use (counter, news_term_beside_word (token.term), at);
      }
  counter->tokens += at;
  counter->part_ends[part] = counter->n_uses;
}

/* An abstract that was cut short ends in an ellipsis. */
static gboolean
repeats (const char *abstract, const char *body)
{
  if (abstract == NULL || body == NULL)
    return FALSE;

  gsize size = strlen (abstract) - (g_str_has_suffix (abstract, "…") ? strlen ("…") : 0);
  return memmem (body, strlen (body), abstract, size) != NULL;
}

/* Returns: (transfer full): all marks, by tally. Each tally's `next_mark` is where its own end. */
static guint64 *
sort_marks (Counter *counter)
{
  guint64 *marks = g_new (guint64, counter->n_uses + 1);
  gsize at = 0;

  for (guint i = 1, start = 0; i <= counter->n_tallies; start += counter->tallies[i++].n_marks)
    counter->tallies[i].next_mark = start;
  for (guint64 part = 0; part < NEWS_N_TEXT_PARTS; part++)
    for (; at < counter->part_ends[part]; at++)
      marks[counter->tallies[counter->uses[at].tally].next_mark++] =
          part << NEWS_SECTION_SHIFT | counter->uses[at].mark;
  return marks;
}

double
news_impact_weight (guint impact)
{
  if (impact < NEWS_IMPACT_ABSTRACT)
    return 0.6 * (impact + 0.5) / BODY_LEVELS;
  return (impact < NEWS_IMPACT_TITLE ? 0.1 : 0.45)
         + 0.6 * (impact % FIELD_LEVELS + 0.5) / FIELD_LEVELS;
}

static GBytes *
pack (Counter *counter)
{
  float damping = K1 * (1 - B + B * (float) counter->tokens / USUAL_TOKENS);
  g_autofree guint64 *marks = sort_marks (counter);
  g_autofree guint8 *bytes =
      g_malloc (counter->n_tallies * sizeof (guint64) + counter->n_uses * NEWS_MAX_MARK_BYTES
                + NEWS_MARKS_PADDING_BYTES);
  guint8 *out = bytes;

  for (guint i = 1; i <= counter->n_tallies; i++)
    {
      const Tally *tally = &counter->tallies[i];
      float count = (float) MAX (tally->count, 1);
      guint levels = tally->lowest_impact == 0 ? BODY_LEVELS : FIELD_LEVELS;
      guint level = (guint) ((float) levels * count / (count + damping));
      guint64 packed =
          tally->term << NEWS_IMPACT_BITS | (tally->lowest_impact + MIN (level, levels - 1));

      out = mempcpy (out, &packed, sizeof packed);
      if (tally->n_marks > 0)
        out = news_marks_write (out, marks + tally->next_mark - tally->n_marks, tally->n_marks);
    }
  if (out > bytes)
    out = mempcpy (out, NEWS_MARKS_PADDING, NEWS_MARKS_PADDING_BYTES);
  return g_bytes_new (bytes, out - bytes);
}

GBytes *
news_terms_of_record (const NewsRecord *record)
{
  Counter counter = { 0 };

  resize (&counter, 12);
  count_part (&counter, record->body, NEWS_TEXT_BODY);
  count_part (&counter, record->found.title, NEWS_TEXT_TITLE);
  counter.is_repetition = repeats (record->found.abstract, record->body);
  count_part (&counter, record->found.abstract, NEWS_TEXT_ABSTRACT);

  GBytes *terms = pack (&counter);
  g_free (counter.slots);
  g_free (counter.tallies);
  g_free (counter.uses);
  return terms;
}

GBytes *
news_terms_pack (const NewsTerm *terms, guint count)
{
  guint64 *packed = g_malloc (count * sizeof *packed + NEWS_MARKS_PADDING_BYTES);

  for (guint i = 0; i < count; i++)
    packed[i] = terms[i] << NEWS_IMPACT_BITS;
  memcpy (packed + count, NEWS_MARKS_PADDING, NEWS_MARKS_PADDING_BYTES);
  return g_bytes_new_take (packed,
                           count > 0 ? count * sizeof *packed + NEWS_MARKS_PADDING_BYTES : 0);
}

NewsTermReader
news_term_reader (GBytes *terms)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (terms, &size);

  if (size < NEWS_MARKS_PADDING_BYTES
      || memcmp (data + size - NEWS_MARKS_PADDING_BYTES, NEWS_MARKS_PADDING,
                 NEWS_MARKS_PADDING_BYTES)
             != 0)
    return (NewsTermReader){ 0 };
  return (NewsTermReader){ .next = data, .end = data + size - NEWS_MARKS_PADDING_BYTES };
}
