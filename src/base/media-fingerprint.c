#include "base/media-fingerprint.h"

#include "base/varint.h"

#include <math.h>
#include <string.h>

#define PACKING_VERSION 1

/* Packing. */

GBytes *
news_media_fingerprint_pack (const NewsMediaFingerprint *fingerprint)
{
  GString *out = g_string_new (NULL);
  const guint numbers[] = { PACKING_VERSION,           fingerprint->width,
                            fingerprint->height,       fingerprint->milliseconds,
                            fingerprint->moment_scale, fingerprint->slot_scale,
                            fingerprint->detail_at };
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    news_put_number (out, numbers[i]);
  news_put_run (out, fingerprint->picture,
                fingerprint->picture != NULL ? sizeof *fingerprint->picture : 0);
  news_put_run (out, fingerprint->detail,
                fingerprint->detail != NULL ? NEWS_FINGERPRINT_DETAIL_CELLS : 0);
  news_put_run (out, fingerprint->moments, fingerprint->n_moments * sizeof *fingerprint->moments);
  news_put_run (out, fingerprint->slots, fingerprint->n_slots * sizeof *fingerprint->slots);
  news_put_run (out, fingerprint->spectrum, fingerprint->n_slots > 0 ? NEWS_FINGERPRINT_BINS : 0);
  if (fingerprint->n_spans > 0)
    {
      news_put_number (out, fingerprint->span_scale);
      news_put_run (out, fingerprint->spans, fingerprint->n_spans * sizeof *fingerprint->spans);
    }
  return g_string_free_to_bytes (out);
}

static const void *
next_array (NewsCursor *cursor, gsize element_size, guint most, guint *count)
{
  NewsCursor run = news_cursor_run (cursor);
  *count = MIN (news_cursor_left (&run) / element_size, most);
  return *count > 0 ? run.next : NULL;
}

static gboolean
unpack (GBytes *bytes, NewsMediaFingerprint *fingerprint)
{
  if (bytes == NULL)
    return FALSE;
  NewsCursor cursor = news_cursor (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  if (news_cursor_number (&cursor) != PACKING_VERSION)
    return FALSE;
  guint one;
  *fingerprint = (NewsMediaFingerprint){ 0 };
  fingerprint->width = news_cursor_number (&cursor);
  fingerprint->height = news_cursor_number (&cursor);
  fingerprint->milliseconds = news_cursor_number (&cursor);
  fingerprint->moment_scale = news_cursor_number (&cursor);
  fingerprint->slot_scale = news_cursor_number (&cursor);
  fingerprint->detail_at = news_cursor_number (&cursor);
  fingerprint->picture = next_array (&cursor, sizeof *fingerprint->picture, 1, &one);
  fingerprint->detail = next_array (&cursor, NEWS_FINGERPRINT_DETAIL_CELLS, 1, &one);
  fingerprint->moments = next_array (&cursor, sizeof *fingerprint->moments,
                                     NEWS_FINGERPRINT_MOMENTS_MAX, &fingerprint->n_moments);
  fingerprint->slots = next_array (&cursor, sizeof *fingerprint->slots, NEWS_FINGERPRINT_SLOTS_MAX,
                                   &fingerprint->n_slots);
  fingerprint->spectrum = next_array (&cursor, NEWS_FINGERPRINT_BINS, 1, &one);
  if (news_cursor_left (&cursor) > 0)
    {
      fingerprint->span_scale = news_cursor_number (&cursor);
      fingerprint->spans = next_array (&cursor, sizeof *fingerprint->spans,
                                       NEWS_FINGERPRINT_SPANS_MAX, &fingerprint->n_spans);
    }
  return !cursor.damaged && (fingerprint->slots == NULL) == (fingerprint->spectrum == NULL)
         && fingerprint->moment_scale < 24 && fingerprint->slot_scale < 24
         && fingerprint->span_scale < 24;
}

gboolean
news_media_fingerprint_has_sound (GBytes *packed)
{
  NewsMediaFingerprint fingerprint;
  return unpack (packed, &fingerprint) && fingerprint.slots != NULL;
}

/* Pictures and moments. */

static int
contrast (const guint8 *cells, guint count)
{
  int low = 255, high = 0;
  for (guint i = 0; i < count; i++)
    {
      low = MIN (low, cells[i]);
      high = MAX (high, cells[i]);
    }
  return high - low;
}

gboolean
news_fingerprint_is_graphic (const guint8 *detail)
{
  int plain = 0;
  for (int i = NEWS_FINGERPRINT_DETAIL_SIDE + 1; i < NEWS_FINGERPRINT_DETAIL_CELLS; i++)
    plain +=
        ABS (detail[i] - detail[i - 1]) + ABS (detail[i] - detail[i - NEWS_FINGERPRINT_DETAIL_SIDE])
        <= 1;
  return plain > NEWS_FINGERPRINT_DETAIL_CELLS * 2 / 5;
}

static gboolean
is_visible (const NewsMediaFingerprint *fingerprint)
{
  const int least = 16;
  if (fingerprint->picture != NULL)
    return contrast (fingerprint->picture->luma, sizeof fingerprint->picture->luma) >= least;
  for (guint i = 0; i < fingerprint->n_moments; i++)
    if (contrast (fingerprint->moments[i].high, NEWS_FINGERPRINT_MOMENT_CELLS) >= least)
      return TRUE;
  return FALSE;
}

/* The largest step from a cell to a neighbour. */
static int
edge_at (const guint8 *cells, int side, int at)
{
  int x = at % side, y = at / side, edge = 0;
  for (int v = MAX (y - 1, 0); v <= MIN (y + 1, side - 1); v++)
    for (int u = MAX (x - 1, 0); u <= MIN (x + 1, side - 1); u++)
      edge = MAX (edge, ABS (cells[v * side + u] - cells[at]));
  return edge;
}

static int
shared_edge (const guint8 *a, const guint8 *b, int side, int at)
{
  int one = edge_at (a, side, at), other = edge_at (b, side, at);
  return MIN (one, other);
}

static guint
shortest_side (const NewsMediaFingerprint *a, const NewsMediaFingerprint *b)
{
  return MAX (1, MIN (MIN (a->width, a->height), MIN (b->width, b->height)));
}

static gboolean
same_shape (const NewsMediaFingerprint *a, const NewsMediaFingerprint *b)
{
  double one = (double) a->width * b->height, other = (double) b->width * a->height;
  return fabs (one - other) <= one * (0.01 + 2.0 / shortest_side (a, b));
}

/* From 0 for a fine picture to 1 where a cell is a pixel. Resizing moves edges by a part of a pixel
 * and compression blurs blocks, so the slack for a cell grows with this. */
static double
coarseness (const NewsMediaFingerprint *a, const NewsMediaFingerprint *b, int side)
{
  return MIN (1.0, (double) side / shortest_side (a, b));
}

/* Here and below, one cell that differs is enough to tell two pictures apart. */
static gboolean
same_cells (const NewsFingerprintMoment *a, const NewsFingerprintMoment *b, double coarse)
{
  const int side = NEWS_FINGERPRINT_MOMENT_SIDE;
  for (int i = 0; i < side * side; i++)
    {
      int gap = MAX (a->low[i] - b->high[i], b->low[i] - a->high[i]);
      int motion = MAX (a->high[i] - a->low[i], b->high[i] - b->low[i]);
      double excess = gap - (5 + 20 * coarse + motion / 2.0);
      if (excess > 0 && excess > (0.04 + coarse) * shared_edge (a->high, b->high, side, i))
        return FALSE;
    }
  return TRUE;
}

static gboolean
same_moments (const NewsMediaFingerprint *a, const NewsMediaFingerprint *b)
{
  guint scale = MAX (a->moment_scale, b->moment_scale);
  guint step_a = 1U << (scale - a->moment_scale), step_b = 1U << (scale - b->moment_scale);
  for (guint i = 0, j = 0; i < a->n_moments && j < b->n_moments; i += step_a, j += step_b)
    if (!same_cells (&a->moments[i], &b->moments[j],
                     coarseness (a, b, NEWS_FINGERPRINT_MOMENT_SIDE)))
      return FALSE;
  return TRUE;
}

/* The range of the spans from @first to before @end. */
static NewsFingerprintSpan
join_spans (const NewsMediaFingerprint *fingerprint, gint64 first, gint64 end)
{
  NewsFingerprintSpan joined = fingerprint->spans[CLAMP (first, 0, fingerprint->n_spans - 1)];
  for (gint64 at = MAX (first, 0); at < MIN (end, fingerprint->n_spans); at++)
    for (int i = 0; i < NEWS_FINGERPRINT_SPAN_CELLS; i++)
      {
        joined.low[i] = MIN (joined.low[i], fingerprint->spans[at].low[i]);
        joined.high[i] = MAX (joined.high[i], fingerprint->spans[at].high[i]);
      }
  return joined;
}

/* Whether @a shows nothing that @b does not at about that time. Copies start and end a little
 * apart. */
static gboolean
spans_lie_within (const NewsMediaFingerprint *a, const NewsMediaFingerprint *b)
{
  const int side = NEWS_FINGERPRINT_SPAN_SIDE;
  double coarse = coarseness (a, b, side);
  for (gint64 at = a->span_scale == 0; at < a->n_spans - (a->span_scale == 0); at++)
    {
      gint64 first = at << a->span_scale >> b->span_scale;
      gint64 last = (((at + 1) << a->span_scale) - 1) >> b->span_scale;
      if (last >= b->n_spans)
        break;
      const NewsFingerprintSpan *own = &a->spans[at], near = join_spans (b, first - 1, last + 2);
      for (int i = 0; i < side * side; i++)
        {
          int gap = MAX (near.low[i] - own->low[i], own->high[i] - near.high[i]);
          double excess = gap - (8 + 20 * coarse + (near.high[i] - near.low[i]) / 4.0);
          if (excess > 0 && excess > (0.04 + coarse) * shared_edge (own->high, near.high, side, i))
            return FALSE;
        }
    }
  return TRUE;
}

static gboolean
same_spans (const NewsMediaFingerprint *a, const NewsMediaFingerprint *b)
{
  return a->spans == NULL || b->spans == NULL
         || (spans_lie_within (a, b) && spans_lie_within (b, a));
}

/* Resizing and compression leave differences of changing sign, which a slight blur cancels. A
 * stroke that only one picture has survives it. */
static double
blurred_gap (const guint8 *a, const guint8 *b, int side, int at)
{
  int sum = 0;
  for (int v = -1; v <= 1; v++)
    for (int u = -1; u <= 1; u++)
      sum += (a[at + v * side + u] - b[at + v * side + u]) * (2 - u * u) * (2 - v * v);
  return ABS (sum) / 16.0;
}

static gboolean
same_detail (const NewsMediaFingerprint *a, const NewsMediaFingerprint *b)
{
  if (a->detail == NULL || b->detail == NULL || a->detail_at != b->detail_at)
    return TRUE;
  /* A miniature fits every slide of a series. */
  if (shortest_side (a, b) < 180 && MAX (a->height, b->height) > 3 * MIN (a->height, b->height))
    return FALSE;
  const int side = NEWS_FINGERPRINT_DETAIL_SIDE;
  double coarse = coarseness (a, b, side);
  for (int i = side + 1; i < side * side - side - 1; i++)
    {
      double excess = ABS (a->detail[i] - b->detail[i]) - (16 + 16 * coarse);
      if (excess > 0 && excess > 0.5 * coarse * shared_edge (a->detail, b->detail, side, i)
          && blurred_gap (a->detail, b->detail, side, i) > 18 * coarse)
        return FALSE;
    }
  return TRUE;
}

#define TONES 16

/* Programs drop colour profiles, which shifts whole ranges of tone and most of all strong colours.
 * Finds how much brighter @a is than @b in each range; a few cells cannot make a range. */
static void
find_tone_shifts (const NewsFingerprintPicture *a, const NewsFingerprintPicture *b,
                  double shifts[TONES])
{
  int sums[TONES] = { 0 }, counts[TONES] = { 0 };
  for (gsize i = 0; i < sizeof a->luma; i++)
    {
      int tone = (a->luma[i] + b->luma[i]) * TONES / 512;
      sums[tone] += a->luma[i] - b->luma[i];
      counts[tone]++;
    }
  for (int tone = 0; tone < TONES; tone++)
    shifts[tone] = CLAMP (sums[tone] / (counts[tone] + 8.0), -20, 20);
}

static gboolean
same_picture (const NewsFingerprintPicture *a, const NewsFingerprintPicture *b, double coarse)
{
  const int side = NEWS_FINGERPRINT_LUMA_SIDE, block = side / NEWS_FINGERPRINT_CHROMA_SIDE;
  double shifts[TONES];
  find_tone_shifts (a, b, shifts);
  for (int i = 0; i < side * side; i++)
    {
      int at = i / side / block * NEWS_FINGERPRINT_CHROMA_SIDE + i % side / block;
      double drift = ABS (a->chroma[0][at] + b->chroma[0][at] - 256) / 8.0
                     + ABS (a->chroma[1][at] + b->chroma[1][at] - 256) / 8.0;
      double gap = a->luma[i] - b->luma[i] - shifts[(a->luma[i] + b->luma[i]) * TONES / 512];
      double excess = fabs (gap) - (7 + 16 * coarse + MIN (drift, 10));
      if ((excess > 0 && excess > 0.8 * coarse * shared_edge (a->luma, b->luma, side, i))
          || ABS (a->chroma[0][at] - b->chroma[0][at]) > 7 + drift
          || ABS (a->chroma[1][at] - b->chroma[1][at]) > 7 + drift)
        return FALSE;
    }
  return TRUE;
}

/* Sound. */

guint8
news_fingerprint_level (double power)
{
  return power > 1e-12 ? MIN (255, lround (20 * log10 (power) + 240)) : 0;
}

double
news_fingerprint_power (guint8 level)
{
  return exp ((level - 240) * (G_LN10 / 20));
}

static double
total_power (const guint8 *levels, guint count)
{
  double sum = 0;
  for (guint i = 0; i < count; i++)
    sum += news_fingerprint_power (levels[i]);
  return sum;
}

static gboolean
is_audible (const NewsMediaFingerprint *fingerprint)
{
  return fingerprint->spectrum != NULL
         && total_power (fingerprint->spectrum, NEWS_FINGERPRINT_BINS) > 1e-7;
}

/* Decibels against the whole, so that volume does not count. Encoders do as they please with what
 * is far below the whole, so that is levelled out. */
static float
relative_db (double power, double whole)
{
  return 10 * log10 (power / whole + 1e-3);
}

static gboolean
same_spectrum (const NewsMediaFingerprint *a, const NewsMediaFingerprint *b)
{
  double whole_a = total_power (a->spectrum, NEWS_FINGERPRINT_BINS);
  double whole_b = total_power (b->spectrum, NEWS_FINGERPRINT_BINS);
  for (guint i = 0; i < NEWS_FINGERPRINT_BINS; i++)
    if (fabsf (relative_db (news_fingerprint_power (a->spectrum[i]), whole_a)
               - relative_db (news_fingerprint_power (b->spectrum[i]), whole_b))
        > 3.5)
      return FALSE;
  return TRUE;
}

/* Returns: (transfer full): each band's course at @scale, smoothed, in relative decibels. */
static float *
contour (const NewsMediaFingerprint *fingerprint, guint scale, int *length)
{
  static const double weights[] = { 1, 2, 3, 2, 1 };
  guint group = 1U << (scale - fingerprint->slot_scale);
  int n = *length = fingerprint->n_slots / group;
  g_autofree double *power = g_new0 (double, (n + 4) * NEWS_FINGERPRINT_BANDS);
  double whole = 0;
  for (guint i = 0; i < n * group; i++)
    for (int band = 0; band < NEWS_FINGERPRINT_BANDS; band++)
      {
        double value = news_fingerprint_power (fingerprint->slots[i].bands[band]);
        power[(i / group + 2) * NEWS_FINGERPRINT_BANDS + band] += value;
        whole += value / n;
      }

  float *course = g_new (float, (n + 1) * NEWS_FINGERPRINT_BANDS);
  for (int i = 0; i < n * NEWS_FINGERPRINT_BANDS; i++)
    {
      double sum = 0;
      for (gsize k = 0; k < G_N_ELEMENTS (weights); k++)
        sum += weights[k] / 9 * power[i + k * NEWS_FINGERPRINT_BANDS];
      course[i] = relative_db (sum, whole);
    }
  return course;
}

/* The difference must be small beside how much the sound itself moves; else any two stretches of
 * steady noise would pass. */
static gboolean
same_passage (const float *a, const float *b, int length)
{
  double difference = 0, movement = 0;
  for (int band = 0; band < NEWS_FINGERPRINT_BANDS; band++)
    {
      double sum = 0, squares = 0;
      for (int i = band; i < length * NEWS_FINGERPRINT_BANDS; i += NEWS_FINGERPRINT_BANDS)
        {
          double middle = (a[i] + b[i]) / 2;
          difference += (a[i] - b[i]) * (a[i] - b[i]);
          sum += middle;
          squares += middle * middle;
        }
      movement += MAX (0, squares - sum * sum / length);
    }
  int count = length * NEWS_FINGERPRINT_BANDS;
  return sqrt (difference / count) <= 0.6 + 0.3 * sqrt (movement / count);
}

static gboolean
same_contour (const float *a, const float *b, int length)
{
  const int passage = 32, rim = 3; /* encoders pad and fade the ends */
  for (int at = rim; at < length - rim; at += passage)
    {
      int start = MAX (rim, MIN (at, length - rim - passage)) * NEWS_FINGERPRINT_BANDS;
      if (!same_passage (a + start, b + start, MIN (passage, length - 2 * rim)))
        return FALSE;
    }
  return length > 0;
}

static gboolean
same_sound (const NewsMediaFingerprint *a, const NewsMediaFingerprint *b)
{
  if (!same_spectrum (a, b))
    return FALSE;
  guint scale = MAX (a->slot_scale, b->slot_scale);
  int n_a, n_b;
  g_autofree float *one = contour (a, scale, &n_a);
  g_autofree float *other = contour (b, scale, &n_b);
  /* Each encoder may have put some silence in front. */
  int most_shift = MIN (6 >> scale, MIN (n_a, n_b) / 4);
  for (int shift = 0; shift <= most_shift; shift++)
    if (same_contour (one + shift * NEWS_FINGERPRINT_BANDS, other, MIN (n_a - shift, n_b))
        || same_contour (one, other + shift * NEWS_FINGERPRINT_BANDS, MIN (n_a, n_b - shift)))
      return TRUE;
  return FALSE;
}

/* The verdict. */

static guint
length_slack (guint milliseconds)
{
  return MIN (1000, 300 + milliseconds / 1000);
}

gboolean
news_media_fingerprint_same (GBytes *one, GBytes *other)
{
  NewsMediaFingerprint a, b;
  if (!unpack (one, &a) || !unpack (other, &b) || (a.picture == NULL) != (b.picture == NULL)
      || (a.moments == NULL) != (b.moments == NULL) || !same_shape (&a, &b)
      || !same_detail (&a, &b))
    return FALSE;
  if (a.picture != NULL)
    return is_visible (&a) && is_visible (&b)
           && same_picture (a.picture, b.picture, coarseness (&a, &b, NEWS_FINGERPRINT_LUMA_SIDE));

  guint shorter = MIN (a.milliseconds, b.milliseconds);
  if (MAX (a.milliseconds, b.milliseconds) - shorter > length_slack (shorter)
      || !same_moments (&a, &b) || !same_spans (&a, &b))
    return FALSE;
  if (is_audible (&a) && is_audible (&b))
    return same_sound (&a, &b);
  return !is_audible (&a) && !is_audible (&b) && is_visible (&a) && is_visible (&b);
}

/* Keys: the signs of fixed random projections of a rough sketch. A copy can differ only in signs
 * that were close to zero, so every choice for the closest few is a key. */

#define SKETCH_SIDE 8
#define SKETCH_SIZE (SKETCH_SIDE * SKETCH_SIDE)
#define DOUBTFUL_BITS 3

static void
centre (double *values, int count)
{
  double mean = 0;
  for (int i = 0; i < count; i++)
    mean += values[i] / count;
  for (int i = 0; i < count; i++)
    values[i] -= mean;
}

static void
sketch_cells (const guint8 *cells, int side, double *sketch)
{
  int block = side / SKETCH_SIDE;
  for (int i = 0; i < side * side; i++)
    sketch[i / side / block * SKETCH_SIDE + i % side / block] += cells[i];
  centre (sketch, SKETCH_SIZE);
}

/* The bumps in the spectrum, and the slow waves in the loudness. The slope of the spectrum is left
 * out, since all speech has the same. */
static void
sketch_sound (const NewsMediaFingerprint *fingerprint, double *sketch)
{
  enum
  {
    BINS = 8,
    PARTS = NEWS_FINGERPRINT_BINS / BINS,
    WAVES = 16
  };
  double whole = total_power (fingerprint->spectrum, NEWS_FINGERPRINT_BINS), parts[PARTS];
  for (int i = 0; i < PARTS; i++)
    parts[i] = relative_db (total_power (fingerprint->spectrum + i * BINS, BINS), whole);
  for (int i = 1; i < PARTS - 1; i++)
    sketch[i] = parts[i] - (parts[i - 1] + parts[i + 1]) / 2;

  for (guint i = 0; i < fingerprint->n_slots; i++)
    {
      double loudness =
          10
          * log10 (total_power (fingerprint->slots[i].bands, NEWS_FINGERPRINT_BANDS) / whole + 0.1);
      /* Fast waves in a short sound would turn on the few slots by which copies are shifted. */
      for (int k = 1; k <= WAVES; k++)
        sketch[PARTS + k] += 4 * loudness * cos (G_PI * k * (i + 0.5) / fingerprint->n_slots)
                             / (fingerprint->n_slots + 30 * k);
    }
  sketch[0] = 2; /* gives featureless noise a steady key */
}

static guint64
scramble (guint64 x)
{
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

static guint
add_keys (const double *sketch, int n_bits, guint64 family, guint64 *keys)
{
  double certainty[32];
  guint64 signs = 0;
  for (int bit = 0; bit < n_bits; bit++)
    {
      double sum = 0;
      for (int i = 0; i < SKETCH_SIZE; i++)
        sum += sketch[i] * (gint16) scramble (1 + bit * SKETCH_SIZE + i);
      signs |= (guint64) (sum > 0) << bit;
      certainty[bit] = fabs (sum);
    }

  guint count = 1;
  keys[0] = family << 32 | signs;
  for (int round = 0; round < DOUBTFUL_BITS; round++, count *= 2)
    {
      int weakest = 0;
      for (int bit = 1; bit < n_bits; bit++)
        if (certainty[bit] < certainty[weakest])
          weakest = bit;
      certainty[weakest] = INFINITY;
      for (guint i = 0; i < count; i++)
        keys[count + i] = keys[i] ^ (guint64) 1 << weakest;
    }
  for (guint i = 0; i < count; i++)
    keys[i] = scramble (keys[i]);
  return count;
}

guint
news_media_fingerprint_keys (GBytes *bytes, guint64 keys[NEWS_MEDIA_KEYS_MAX])
{
  NewsMediaFingerprint fingerprint;
  double sketch[SKETCH_SIZE] = { 0 };
  if (!unpack (bytes, &fingerprint) || (!is_audible (&fingerprint) && !is_visible (&fingerprint)))
    return 0;
  if (fingerprint.picture != NULL)
    {
      sketch_cells (fingerprint.picture->luma, NEWS_FINGERPRINT_LUMA_SIDE, sketch);
      return add_keys (sketch, 32, 0, keys);
    }

  if (is_audible (&fingerprint))
    sketch_sound (&fingerprint, sketch);
  else
    for (guint i = 0; i < MIN (fingerprint.n_moments, NEWS_FINGERPRINT_MOMENTS_MAX / 2); i++)
      {
        sketch_cells (fingerprint.moments[i].low, NEWS_FINGERPRINT_MOMENT_SIDE, sketch);
        sketch_cells (fingerprint.moments[i].high, NEWS_FINGERPRINT_MOMENT_SIDE, sketch);
      }

  /* The length is part of the key; one near the edge of a span is filed under both. */
  const guint span = 2100, reach = length_slack (fingerprint.milliseconds) / 2 + 1;
  guint count = 0;
  for (guint64 at = (fingerprint.milliseconds + span - reach) / span;
       at <= (fingerprint.milliseconds + span + reach) / span && count < NEWS_MEDIA_KEYS_MAX; at++)
    count += add_keys (sketch, 18, (at + 1) * 2 + (fingerprint.moments != NULL), keys + count);
  return count;
}
