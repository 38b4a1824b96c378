/* A token's state is 64 numbers from 0 to 127: at first the sum of its features' vectors. Each
 * layer adds to it a product with its own state and two neighbours'. After the first layer a gate
 * picks the tokens that may lie in a name, about a quarter. Only those pass the deeper layers, the
 * last of which scores the tags; the best sequence of tags that forms whole names wins.
 *
 * All arithmetic is in integers. scripts/data/name-tagger/network.py is the same network for
 * training, and writes the models. */
#include "ingest/analyse/names/tagger.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define WIDTH 64
#define N_LAYERS 5
#define LAST_WIDTH 16  /* holds N_TAGS */
#define BLOCK 4        /* tokens that are multiplied together */
#define MAX_STATE 127  /* so that two products fit 16 bits, as AVX2 needs */
#define WEIGHT_SHIFT 7 /* a weight of 1 is 128 */
#define SCORE_UNIT 1024.0f
#define MAX_GAP 5 /* tokens between two that the gate picks, which are then picked too */
#define ROW_BITS 14
#define N_AHEAD 64 /* tokens whose words are fetched together */

/* No name; then for each kind, its first, an inner, its last and its only token. */
enum
{
  OUTSIDE,
  FIRST,
  INNER,
  LAST,
  ONLY,
  N_TAGS = 1 + 4 * NEWS_N_NAME_KINDS
};

typedef guint8 State[WIDTH];
typedef gint32 Sums[WIDTH];

typedef struct
{
  gint8 weights[3 * WIDTH / 4][WIDTH][4]; /* for the token before, itself and the one after */
  Sums bias;
} Layer;

struct NewsTaggerModel
{
  guint32 n_rows;
  guint32 n_slots;
  gint32 gate_bias;
  guint32 feature_rows[NEWS_N_FEATURES]; /* the row of each feature's value 0 */
  guint32 reach[N_LAYERS];               /* how far off each layer's neighbours are */
  gint8 gate[WIDTH];
  Layer layers[N_LAYERS];
  gint8 rows[][WIDTH]; /* then the vocabulary's slots: bits of a key above its row, 0 if free */
};

typedef struct
{
  gint32 scores[N_TAGS];
  guint8 from[N_TAGS];
  guint8 tag;
} Choice;

/* Sets the first @width sums, a multiple of 16, for each of the BLOCK tokens @at. */
typedef void (*Multiply) (const Layer *layer, const State *states, const guint32 *at, guint reach,
                          guint width, Sums *sums);

struct NewsTagger
{
  guint vector_bits;
  GArray *states;  /* State, twice for each token */
  GArray *picked;  /* guint32: the numbers of tokens */
  GArray *choices; /* Choice, for each of those */
};

NewsTagger *
news_tagger_new (void)
{
  NewsTagger *tagger = g_new0 (NewsTagger, 1);

#ifdef __x86_64__
  if (__builtin_cpu_supports ("avx512vnni") && __builtin_cpu_supports ("avx512bw")
      && __builtin_cpu_supports ("avx512vl"))
    tagger->vector_bits = 512;
  else if (__builtin_cpu_supports ("avx2"))
    tagger->vector_bits = 256;
#endif
  tagger->states = g_array_new (FALSE, FALSE, sizeof (State));
  tagger->picked = g_array_new (FALSE, FALSE, sizeof (guint32));
  tagger->choices = g_array_new (FALSE, FALSE, sizeof (Choice));
  return tagger;
}

void
news_tagger_free (NewsTagger *tagger)
{
  g_array_unref (tagger->states);
  g_array_unref (tagger->picked);
  g_array_unref (tagger->choices);
  g_free (tagger);
}

void
news_tagger_limit_width (NewsTagger *tagger, guint bits)
{
  tagger->vector_bits = MIN (tagger->vector_bits, bits);
}

/* The functions so marked are compiled once for each set of instructions. */
#define INLINE static inline __attribute__ ((always_inline))

INLINE const guint32 *
slots_of (const NewsTaggerModel *model)
{
  return (gconstpointer) model->rows[model->n_rows];
}

/* Row 0 is that of an unknown word. */
INLINE guint32
row_of (const NewsTaggerModel *model, guint64 key)
{
  const guint32 *slots = slots_of (model);
  gsize at = news_slot_home (key, model->n_slots);

  while (slots[at] != 0 && (slots[at] ^ (guint32) key) >> ROW_BITS != 0)
    at = at + 1 == model->n_slots ? 0 : at + 1;
  return slots[at] & ((1 << ROW_BITS) - 1);
}

/* The vocabulary and the rows are larger than the processor's cache, so both are fetched early. */
INLINE void
find_words (const NewsTaggerModel *model, const NewsNameToken *tokens, guint n, guint16 (*words)[2])
{
  for (guint i = 0; i < n; i++)
    for (int key = 0; key < 2; key++)
      __builtin_prefetch (slots_of (model) + news_slot_home (tokens[i].keys[key], model->n_slots));
  for (guint i = 0; i < n; i++)
    for (int key = 0; key < 2; key++)
      {
        words[i][key] = tokens[i].keys[key] != 0 ? row_of (model, tokens[i].keys[key]) : 0;
        __builtin_prefetch (model->rows[words[i][key]]);
      }
}

INLINE void
embed (const NewsTaggerModel *model, const NewsNameToken *token, const guint16 *words,
       guint8 *restrict state)
{
  const gint8 *rows[NEWS_N_FEATURES + 2];

  for (int i = 0; i < NEWS_N_FEATURES; i++)
    rows[i] = model->rows[model->feature_rows[i] + token->features[i]];
  for (int i = 0; i < 2; i++)
    rows[NEWS_N_FEATURES + i] = model->rows[words[i]];
  for (int i = 0; i < WIDTH; i++)
    {
      gint16 sum = 0;

      for (int row = 0; row < NEWS_N_FEATURES + 2; row++)
        sum = (gint16) (sum + rows[row][i]);
      sum = MAX (sum, 0);
      state[i] = MIN (sum, MAX_STATE);
    }
}

/* Writes the new states of the tokens @at to the same places in @after. */
INLINE void
apply (Multiply multiply, const NewsTaggerModel *model, guint layer, const State *before,
       const guint32 *at, State *after)
{
  Sums sums[BLOCK];

  multiply (&model->layers[layer], before, at, model->reach[layer], WIDTH, sums);
  for (int token = 0; token < BLOCK; token++)
    {
      const guint8 *restrict old = before[at[token]];
      guint8 *restrict new = after[at[token]];

      for (int i = 0; i < WIDTH; i++)
        {
          gint32 sum = old[i] + (sums[token][i] >> WEIGHT_SHIFT);

          new[i] = CLAMP (sum, 0, MAX_STATE);
        }
    }
}

/* Returns: how many tokens it wrote to @picked, which it pads to whole blocks. */
INLINE guint
pick (const NewsTaggerModel *model, const State *states, guint end, guint32 *picked)
{
  guint n = 0;

  for (guint token = NEWS_TOKEN_MARGIN; token < end; token++)
    {
      gint32 sum = model->gate_bias;

      for (int i = 0; i < WIDTH; i++)
        sum += states[token][i] * model->gate[i];
      if (sum <= 0)
        continue;
      for (; n > 0 && picked[n - 1] + 1 < token && token - picked[n - 1] <= MAX_GAP + 1; n++)
        picked[n] = picked[n - 1] + 1;
      picked[n++] = token;
    }
  for (guint i = 0; n > 0 && i < BLOCK; i++)
    picked[n + i] = picked[n - 1];
  return n;
}

INLINE void
score (Multiply multiply, NewsTagger *tagger, const NewsTaggerModel *model, const GArray *tokens)
{
  guint end = tokens->len - NEWS_TOKEN_MARGIN;
  State *spare = (gpointer) g_array_set_size (tagger->states, 2 * tokens->len)->data;
  State *states = spare + tokens->len;
  guint32 *picked = (gpointer) g_array_set_size (tagger->picked, tokens->len)->data;

  for (guint start = 0; start < tokens->len; start += N_AHEAD)
    {
      const NewsNameToken *first = &g_array_index (tokens, NewsNameToken, start);
      guint count = MIN (tokens->len - start, N_AHEAD);
      guint16 words[N_AHEAD][2];

      find_words (model, first, count, words);
      for (guint i = 0; i < count; i++)
        embed (model, first + i, words[i], spare[start + i]);
    }
  for (guint i = 1; i + 1 < tokens->len; i += BLOCK)
    {
      guint last = tokens->len - 2;
      guint32 at[BLOCK] = { i, MIN (i + 1, last), MIN (i + 2, last), MIN (i + 3, last) };

      apply (multiply, model, 0, spare, at, states);
    }
  memcpy (states[0], states[1], sizeof (State));
  memcpy (states[tokens->len - 1], states[tokens->len - 2], sizeof (State));

  guint n = pick (model, states, end, picked);
  for (guint layer = 1; layer + 1 < N_LAYERS; layer++)
    {
      for (guint i = 0; i < n; i += BLOCK)
        apply (multiply, model, layer, states, picked + i, spare);
      for (guint i = 0; i < n; i++)
        memcpy (states[picked[i]], spare[picked[i]], sizeof (State));
    }

  Choice *choices = (gpointer) g_array_set_size (tagger->choices, n)->data;
  for (guint i = 0; i < n; i += BLOCK)
    {
      Sums sums[BLOCK];

      multiply (&model->layers[N_LAYERS - 1], states, picked + i, model->reach[N_LAYERS - 1],
                LAST_WIDTH, sums);
      for (guint j = 0; j < BLOCK && i + j < n; j++)
        memcpy (choices[i + j].scores, sums[j], sizeof choices->scores);
    }
}

INLINE void
multiply_plain (const Layer *layer, const State *states, const guint32 *at, guint reach,
                guint width, Sums *sums)
{
  for (int token = 0; token < BLOCK; token++)
    {
      gint32 *restrict sum = sums[token];

      memcpy (sum, layer->bias, sizeof (Sums));
      for (guint k = 0; k < 3 * WIDTH / 4; k++)
        {
          const guint8 *in = states[at[token] - reach + k / 16 * reach] + k % 16 * 4;
          const gint8 (*weights)[4] = layer->weights[k];

          for (guint i = 0; i < width; i++)
            sum[i] += (gint16) (in[0] * weights[i][0] + in[1] * weights[i][1])
                      + (gint16) (in[2] * weights[i][2] + in[3] * weights[i][3]);
        }
    }
}

static void
score_plain (NewsTagger *tagger, const NewsTaggerModel *model, const GArray *tokens)
{
  score (multiply_plain, tagger, model, tokens);
}

#ifdef __x86_64__
#define AVX2 __attribute__ ((target ("avx2")))
#ifdef __clang__
#define AVX512 __attribute__ ((target ("avx512vnni,avx512bw,avx512vl")))
#else
#define AVX512 __attribute__ ((target ("avx512vnni,avx512bw,avx512vl,prefer-vector-width=512")))
#endif

INLINE gint32
four_bytes (const guint8 *bytes)
{
  gint32 four;

  memcpy (&four, bytes, sizeof four);
  return four;
}

AVX2 INLINE void
multiply_avx2 (const Layer *layer, const State *states, const guint32 *at, guint reach, guint width,
               Sums *sums)
{
  for (int token = 0; token < BLOCK; token++)
    {
      __m256i totals[8];

      for (guint i = 0; i < width / 8; i++)
        totals[i] = _mm256_loadu_si256 ((const __m256i *) layer->bias + i);
      for (guint k = 0; k < 3 * WIDTH / 4; k++)
        {
          const __m256i *weights = (gconstpointer) layer->weights[k];
          __m256i in = _mm256_set1_epi32 (
              four_bytes (states[at[token] - reach + k / 16 * reach] + k % 16 * 4));

          for (guint i = 0; i < width / 8; i++)
            totals[i] = _mm256_add_epi32 (
                totals[i],
                _mm256_madd_epi16 (_mm256_maddubs_epi16 (in, _mm256_loadu_si256 (weights + i)),
                                   _mm256_set1_epi16 (1)));
        }
      for (guint i = 0; i < width / 8; i++)
        _mm256_storeu_si256 ((__m256i *) sums[token] + i, totals[i]);
    }
}

AVX512 INLINE void
multiply_avx512 (const Layer *layer, const State *states, const guint32 *at, guint reach,
                 guint width, Sums *sums)
{
  const __m512i *weights = (gconstpointer) layer->weights;
  __m512i totals[BLOCK * 4];

  /* Only if the loops are unrolled does GCC leave the totals in their registers. */
#pragma GCC unroll 16
  for (int i = 0; i < BLOCK * 4; i++)
    totals[i] = _mm512_loadu_si512 ((const __m512i *) layer->bias + i % 4);
  for (guint side = 0; side < 3; side++, states += reach)
    {
#pragma GCC unroll 16
      for (gsize k = 0; k < WIDTH; k += 4, weights += 4)
#pragma GCC unroll 16
        for (int token = 0; token < BLOCK; token++)
          {
            __m512i in = _mm512_set1_epi32 (four_bytes (states[at[token] - reach] + k));

#pragma GCC unroll 16
            for (guint i = 0; i < width / 16; i++)
              totals[token * 4 + i] =
                  _mm512_dpbusd_epi32 (totals[token * 4 + i], in, _mm512_loadu_si512 (weights + i));
          }
    }
#pragma GCC unroll 16
  for (int i = 0; i < BLOCK * 4; i++)
    _mm512_storeu_si512 ((__m512i *) sums + i, totals[i]);
}

AVX2 static void
score_avx2 (NewsTagger *tagger, const NewsTaggerModel *model, const GArray *tokens)
{
  score (multiply_avx2, tagger, model, tokens);
}

AVX512 static void
score_avx512 (NewsTagger *tagger, const NewsTaggerModel *model, const GArray *tokens)
{
  score (multiply_avx512, tagger, model, tokens);
}
#endif

static inline guint
part_of (guint tag)
{
  return tag == OUTSIDE ? OUTSIDE : (tag - 1) % 4 + 1;
}

static gboolean
is_long_dash (const NewsNameToken *token)
{
  return news_token_is (token, "—")
         && (news_token_is (token - 1, "—") || news_token_is (token + 1, "—"));
}

/* Viterbi over a run of neighbouring tokens. No name goes over a line's end, a gap or ——. */
static void
choose_tags (Choice *choices, const NewsNameToken *tokens, guint n)
{
  const gint64 never = G_MININT64 / 4;
  gint64 open[NEWS_N_NAME_KINDS] = { never, never, never }, closed = 0;
  guint8 open_tag[NEWS_N_NAME_KINDS] = { 0 }, closed_tag = OUTSIDE;

  for (guint i = 0; i < n; i++)
    {
      Choice *choice = &choices[i];
      gboolean barred =
          tokens[i].length == 0 || tokens[i].text[0] == '\n' || is_long_dash (tokens + i);
      gint64 best = closed + choice->scores[OUTSIDE];
      guint8 best_tag = OUTSIDE;

      memset (choice->from, closed_tag, N_TAGS);
      for (guint kind = 0; kind < NEWS_N_NAME_KINDS; kind++)
        {
          const gint32 *scores = choice->scores + 4 * kind;
          gint64 ends = MAX (open[kind] + scores[LAST], closed + scores[ONLY]);

          choice->from[4 * kind + INNER] = choice->from[4 * kind + LAST] = open_tag[kind];
          if (ends > best && !barred)
            {
              best = ends;
              best_tag = 4 * kind + (ends == closed + scores[ONLY] ? ONLY : LAST);
            }
          open[kind] = MAX (open[kind] + scores[INNER], closed + scores[FIRST]);
          open_tag[kind] = 4 * kind + (open[kind] == closed + scores[FIRST] ? FIRST : INNER);
          open[kind] = barred ? never : open[kind];
        }
      closed = best;
      closed_tag = best_tag;
    }
  for (guint i = n; i-- > 0; closed_tag = choices[i].from[closed_tag])
    choices[i].tag = closed_tag;
}

/* By how much the token's tag leads those that would give it another part in a name, or none. */
static gint32
lead_of_part (const Choice *choice)
{
  gint32 parts[ONLY + 1] = { choice->scores[OUTSIDE] }, other = G_MININT32;
  guint own = part_of (choice->tag);

  for (guint part = FIRST; part <= ONLY; part++)
    parts[part] =
        MAX (choice->scores[part], MAX (choice->scores[4 + part], choice->scores[8 + part]));
  for (guint part = OUTSIDE; part <= ONLY; part++)
    other = part != own ? MAX (other, parts[part]) : other;
  return parts[own] - other;
}

static void
add_spans (const Choice *choices, const NewsNameToken *tokens, guint n, GArray *spans)
{
  NewsNameSpan span = { 0 };

  for (guint i = 0; i < n; i++)
    {
      const gint32 *scores = choices[i].scores;
      guint part = part_of (choices[i].tag);

      if (part == FIRST || part == ONLY)
        span = (NewsNameSpan){ tokens + i, .kind = (choices[i].tag - 1) / 4 };
      for (guint kind = 0; part != OUTSIDE && kind < NEWS_N_NAME_KINDS; kind++)
        span.odds[kind] += (float) (scores[4 * kind + part] - scores[OUTSIDE]);
      if (part != LAST && part != ONLY)
        continue;
      span.last = tokens + i;
      span.cut_odds = G_MAXFLOAT;
      for (guint j = span.first - tokens; j <= i; j++)
        span.cut_odds = MIN (span.cut_odds, (float) lead_of_part (choices + j) / SCORE_UNIT);
      for (guint kind = 0; kind < NEWS_N_NAME_KINDS; kind++)
        span.odds[kind] /= SCORE_UNIT * (float) (span.last - span.first + 1);
      g_array_append_val (spans, span);
    }
}

void
news_tagger_run (NewsTagger *tagger, const NewsTaggerModel *model, const GArray *tokens,
                 GArray *spans)
{
#ifdef __x86_64__
  if (tagger->vector_bits >= 256)
    (tagger->vector_bits >= 512 ? score_avx512 : score_avx2) (tagger, model, tokens);
  else
#endif
    score_plain (tagger, model, tokens);

  const guint32 *picked = (gconstpointer) tagger->picked->data;
  g_array_set_size (spans, 0);
  for (guint start = 0, end = 1; start < tagger->choices->len; start = end++)
    {
      Choice *choices = &g_array_index (tagger->choices, Choice, start);
      const NewsNameToken *first = &g_array_index (tokens, NewsNameToken, picked[start]);

      while (end < tagger->choices->len && picked[end] == picked[end - 1] + 1)
        end++;
      choose_tags (choices, first, end - start);
      add_spans (choices, first, end - start, spans);
    }
}
