#include "ingest/analyse/text-fingerprint.h"

#include <math.h>

#define SHINGLE 4
#define LEAD_TOKENS 64
#define OPENING_TOKENS 400
#define KEYS_EACH (NEWS_TEXT_KEYS / 2)
#define NAME_BOOST 0.5f
#define NAME_RARITY 30
#define BARE_NAME_RARITY 50
#define FIGURE_BOOST 1.3f /* tolls, sums and dates tell look-alike happenings apart */
#define DAY_BOOST 2.0f    /* and the words for them are common */
#define NUMBER_RARITY 52
#define ROW_LABEL_WEIGHT 0.2f

/* MinHash over runs of tokens. Half of the keys come from the lead alone, so that a story trimmed
 * to its first paragraph still shares one. */
static void
make_keys (const NewsStem *tokens, guint count, guint32 keys[NEWS_TEXT_KEYS])
{
  guint32 least[NEWS_TEXT_KEYS];
  memset (least, 0xff, sizeof least);
  guint shingle = MIN (count, SHINGLE);
  for (guint i = 0; count > 0 && i + shingle <= MIN (count, OPENING_TOKENS); i++)
    {
      guint32 run = 0;
      for (guint j = 0; j < shingle; j++)
        run = run * 0x01000193 + tokens[i + j].hash;
      for (guint key = i < LEAD_TOKENS ? 0 : KEYS_EACH; key < NEWS_TEXT_KEYS; key++)
        least[key] = MIN (least[key], run * (0x9e3779b1 + key * 0x7feb352e));
    }
  for (guint key = 0; key < NEWS_TEXT_KEYS; key++)
    keys[key] = count > 0 ? news_hash_join (key, least[key]) : 0;
}

float
news_select_threshold (float *values, guint count, guint keep)
{
  if (count <= keep)
    return 0;
  for (int low = 0, high = count - 1, wanted = keep - 1; low < high;)
    {
      float pivot = values[wanted];
      int left = low, right = high;
      while (left <= right)
        {
          while (values[left] > pivot)
            left++;
          while (values[right] < pivot)
            right--;
          if (left > right)
            break;
          float moved = values[left];
          values[left++] = values[right];
          values[right--] = moved;
        }
      low = right < wanted ? left : low;
      high = wanted < left ? right : high;
    }
  return values[keep - 1];
}

/* The words of a table of results are its row labels, which every table of that form has. */
static gboolean
is_table (const NewsWording *wording)
{
  guint figures = 0;
  for (guint i = 0; i < wording->n_body; i++)
    figures += wording->body[i].kind == NEWS_STEM_NUMBER;
  return news_wording_is_table (figures, wording->n_body);
}

/* A headline's capitals, and a sentence's first, mark only a rare word as a name, or what a table
 * is about. Chinese has none, and relies on the names that were found. */
static gboolean
is_name (const NewsWordUse *term, guint rarity, gboolean in_table)
{
  if (term->kind == NEWS_STEM_HAN)
    return term->in_name;
  return !term->in_lower_case && !(term->word.flags & NEWS_WORD_FIGURE)
         && rarity >= (term->capitals > 0 || (in_table && term->in_title) ? NAME_RARITY
                                                                          : BARE_NAME_RARITY);
}

static NewsFingerprintTerm
print_term (const NewsWordUse *term, gboolean in_table)
{
  float emphasis = sqrtf (term->mentions); /* each further mention adds less */
  if (in_table && !term->in_title && term->kind != NEWS_STEM_NUMBER)
    emphasis *= ROW_LABEL_WEIGHT;
  if (term->capitals * 2 >= term->count)
    emphasis *= 1 + NAME_BOOST;
  if (term->kind == NEWS_STEM_NUMBER)
    emphasis *= FIGURE_BOOST;
  if (term->kind == NEWS_STEM_WORD && (term->word.flags & NEWS_WORD_FIGURE))
    emphasis *= DAY_BOOST;
  guint rarity = term->word.rarity != 0 ? term->word.rarity : NEWS_RARITY_UNKNOWN;
  if (term->kind == NEWS_STEM_NUMBER)
    rarity = NUMBER_RARITY;
  return (NewsFingerprintTerm){ term->hash, MIN (emphasis * 256, G_MAXUINT16), rarity,
                                is_name (term, rarity, in_table), term->in_title };
}

static float
promise (NewsFingerprintTerm term)
{
  return term.emphasis * MAX (term.rarity - 24, 1);
}

GBytes *
news_text_fingerprint_new (const NewsWording *wording, float category_margin)
{
  NewsFingerprintTerm terms[G_N_ELEMENTS (wording->terms)];
  float promises[G_N_ELEMENTS (wording->terms)];
  gboolean in_table = is_table (wording);
  for (guint i = 0; i < wording->n_terms; i++)
    {
      terms[i] = print_term (&wording->terms[i], in_table);
      promises[i] = promise (terms[i]);
    }
  float least = news_select_threshold (promises, wording->n_terms, NEWS_FINGERPRINT_TERMS);

  NewsTextFingerprint *print = g_malloc0 (sizeof *print + NEWS_FINGERPRINT_TERMS * sizeof *terms);
  print->category_margin = category_margin;
  for (guint i = 0; i < wording->n_terms && print->n_terms < NEWS_FINGERPRINT_TERMS; i++)
    {
      print->terms[print->n_terms] = terms[i];
      print->n_terms += promise (terms[i]) >= least;
    }
  if (wording->n_body > 0)
    make_keys (wording->body, wording->n_body, print->keys);
  else
    make_keys (wording->title, wording->n_title, print->keys);
  return g_bytes_new_take (print, sizeof *print + print->n_terms * sizeof *terms);
}

const NewsTextFingerprint *
news_text_fingerprint_view (GBytes *bytes)
{
  static const NewsTextFingerprint empty;
  gsize size = 0;
  const NewsTextFingerprint *print = bytes != NULL ? g_bytes_get_data (bytes, &size) : NULL;
  if (size < sizeof *print || print->n_terms > NEWS_FINGERPRINT_TERMS
      || size != sizeof *print + print->n_terms * sizeof *print->terms)
    return &empty;
  return print;
}
