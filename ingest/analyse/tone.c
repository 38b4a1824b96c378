#include "ingest/analyse/tone.h"

#include "base/fold-entry.h"
#include "base/tones.h"

#include <math.h>

/* As in training. */
#define HALF_WEIGHT_DISTANCE 5.0f
#define BEFORE_WEIGHT 0.4f
#define STEP 0.25f
#define GOOD_BIAS (-1.254f)
#define BAD_BIAS (-1.258f)

#define MAX_DISTANCE 40
#define MAX_NAMES 200      /* of one kind; later ones lie beyond the words that were read */
#define ABBREVIATION_MAX 3 /* letters before a full stop that ends no sentence: "Mr.", "U.S." */

/* A mention, as a run of the wording's words. */
typedef struct
{
  const NewsMention *mention;
  guint first;
  guint end;
  guint weight;
  int tone;
} Span;

/* Whether a sentence ends between @at and the word before it. */
static gboolean
starts_sentence (const char *text, const char *at)
{
  while (at > text)
    {
      at = g_utf8_prev_char (at);
      gunichar mark = news_character_at (at).written;
      if (mark < 0x80 ? mark == '\n' || mark == '!' || mark == '?'
                      : g_utf8_strchr ("。！？；", -1, mark) != NULL)
        return TRUE;
      if (mark == '.')
        {
          const char *word = at;
          while (word > text && g_ascii_isalpha (word[-1]))
            word--;
          return !g_ascii_isalnum (at[1])
                 && (at - word > ABBREVIATION_MAX || !g_ascii_isupper (*word));
        }
      if (g_unichar_isalnum (mark))
        break;
    }
  return FALSE;
}

static int
tone_of_span (const NewsWording *wording, const Span *span)
{
  const NewsLeaning *words = wording->leanings;
  guint first = span->first, end = span->end;
  while (first > 0 && !words[first].is_first && span->first - first < MAX_DISTANCE)
    first--;
  while (end < wording->n_leanings && !words[end].is_first && end - span->end < MAX_DISTANCE)
    end++;

  float good = 0, bad = 0, weights = 1;
  for (guint i = first; i < end; i++)
    if (i < span->first || i >= span->end)
      {
        guint distance = i < span->first ? span->first - i : i - span->end + 1;
        float weight = HALF_WEIGHT_DISTANCE / (HALF_WEIGHT_DISTANCE + distance)
                       * (i < span->first ? BEFORE_WEIGHT : 1);
        weights += weight;
        good += weight * words[i].good;
        bad += weight * words[i].bad;
      }
  good = STEP * good / sqrtf (weights) + GOOD_BIAS;
  bad = STEP * bad / sqrtf (weights) + BAD_BIAS;
  if (good <= 0 && bad <= 0)
    return 0;
  float margin = MAX (good, 0) - MAX (bad, 0);
  return copysignf (NEWS_MARKED_TONE + (100 - NEWS_MARKED_TONE) * tanhf (fabsf (margin) / 2),
                    margin);
}

/* The words of a name lean nowhere, be it Hope or Savage. */
static GArray *
find_spans (NewsWording *wording, const NewsMentions *mentions)
{
  GArray *spans = g_array_sized_new (FALSE, FALSE, sizeof (Span), mentions->all->len);
  NewsLeaning *words = wording->leanings;
  guint word = 0;
  for (guint i = 0; i < mentions->all->len; i++)
    {
      const NewsMention *mention = &g_array_index (mentions->all, NewsMention, i);
      guint32 start = mention->text - mentions->start;
      while (word < wording->n_leanings && words[word].start < start)
        word++;
      if (word == wording->n_leanings)
        break;
      Span span = { mention, word, word, news_mention_weight (mentions, mention) };
      for (; span.end < wording->n_leanings && words[span.end].start < start + mention->length;
           span.end++)
        words[span.end].good = words[span.end].bad = 0;
      if (mention->kind != NEWS_MENTION_HINT && !mention->credit)
        g_array_append_val (spans, span);
    }
  return spans;
}

static gboolean
is_written_alike (const NewsMention *mention, const char *name, gsize length)
{
  return length == mention->length && *name == *mention->text
         && memcmp (name, mention->text, length) == 0;
}

static gboolean
has_key (const NewsMention *mention, const char *key, gsize length)
{
  return mention->key != NULL && strncmp (mention->key, key, length + 1) == 0;
}

/* A name that the file stated has no mentions of its own, so any part of it stands for it. */
static gboolean
is_part_of (const NewsMention *mention, const char *key, gsize length)
{
  return mention->key != NULL ? has_key (mention, key, length)
                              : mention->kind != NEWS_MENTION_PLACE
                                    && memmem (key, length, mention->text, mention->length) != NULL;
}

static inline __attribute__ ((always_inline)) GBytes *
pack (const GArray *spans, GPtrArray *const *lists, guint n_lists,
      gboolean (*is_of) (const NewsMention *, const char *, gsize))
{
  g_autoptr (GByteArray) tones = g_byte_array_new ();
  for (guint list = 0; list < n_lists; list++)
    for (guint i = 0; lists[list] != NULL && i < MIN (lists[list]->len, MAX_NAMES); i++)
      {
        const char *name = lists[list]->pdata[i];
        gsize length = strlen (name);
        int sum = 0, weights = 0;
        for (const Span *span = (Span *) spans->data; span < (Span *) spans->data + spans->len;
             span++)
          if (is_of (span->mention, name, length))
            {
              sum += span->tone * (int) span->weight;
              weights += (int) span->weight;
            }
        if (sum != 0)
          news_tones_append (tones, news_tones_hash (name), sum / weights);
      }
  return tones->len > 0 ? g_byte_array_free_to_bytes (g_steal_pointer (&tones)) : NULL;
}

void
news_tones_of_names (NewsRecord *record, NewsWording *wording, const NewsMentions *mentions)
{
  g_autoptr (GArray) spans = find_spans (wording, mentions);
  if (spans->len == 0)
    return;
  for (NewsLeaning *word = wording->leanings; word < wording->leanings + wording->n_leanings;
       word++)
    word->is_first =
        word->is_first
        && starts_sentence (mentions->start, MIN (mentions->start + word->start, mentions->end));
  for (guint i = 0; i < spans->len; i++)
    g_array_index (spans, Span, i).tone = tone_of_span (wording, &g_array_index (spans, Span, i));

  GPtrArray *filed[] = { record->found.people, record->found.organisations };
  GPtrArray *written[] = { record->people_mentioned, record->organisations_mentioned,
                           record->places_mentioned };
  record->found.tones =
      pack (spans, filed, G_N_ELEMENTS (filed),
            record->people != NULL || record->organisations != NULL ? is_part_of : has_key);
  record->tones_mentioned = pack (spans, written, G_N_ELEMENTS (written), is_written_alike);
}
