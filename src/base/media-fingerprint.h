/* Media fingerprints: what a picture, recording or clip looks and sounds like, for finding its
 * copies.
 *
 * A fingerprint survives resizing and encoding again, but not cropping, trimming or an overlay.
 * Keys only find candidates; news_media_fingerprint_same() decides, and in doubt it says no. A
 * fingerprint is 5 KB for a photo, 70 KB for a graphic and at most 280 KB for a clip of any length;
 * comparing two takes milliseconds at worst. */
#pragma once

#include <glib.h>

#define NEWS_MEDIA_KEYS_MAX 16

/* Fills @keys so that copies share at least one, and returns their number. That is 0 for NULL, a
 * blank picture and silence, which are copies of nothing. */
guint news_media_fingerprint_keys (GBytes *bytes, guint64 keys[NEWS_MEDIA_KEYS_MAX]);

/* Whether the two show and say the same from start to end. Either may be NULL. */
gboolean news_media_fingerprint_same (GBytes *one, GBytes *other);

/* The rest is for those who make fingerprints. */

#define NEWS_FINGERPRINT_LUMA_SIDE 64
#define NEWS_FINGERPRINT_CHROMA_SIDE 16

/* Means over a grid that is stretched across the upright picture. */
typedef struct
{
  guint8 luma[NEWS_FINGERPRINT_LUMA_SIDE * NEWS_FINGERPRINT_LUMA_SIDE];
  guint8 chroma[2][NEWS_FINGERPRINT_CHROMA_SIDE * NEWS_FINGERPRINT_CHROMA_SIDE];
} NewsFingerprintPicture;

/* Slides, charts and pages can differ in one figure, so their brightness is kept on this grid too.
 */
#define NEWS_FINGERPRINT_DETAIL_SIDE 256
#define NEWS_FINGERPRINT_DETAIL_CELLS (NEWS_FINGERPRINT_DETAIL_SIDE * NEWS_FINGERPRINT_DETAIL_SIDE)

/* Whether a grid of that size shows marks on a plain ground, as opposed to a photo. */
gboolean news_fingerprint_is_graphic (const guint8 *detail);

#define NEWS_FINGERPRINT_MOMENT_SIDE 32
#define NEWS_FINGERPRINT_MOMENT_CELLS (NEWS_FINGERPRINT_MOMENT_SIDE * NEWS_FINGERPRINT_MOMENT_SIDE)
#define NEWS_FINGERPRINT_MOMENTS_MAX 24

/* Each cell's darkest and brightest mean among the frames around one moment of a clip. Another
 * frame rate picks other frames, but the ranges still overlap; a still picture leaves no slack. */
typedef struct
{
  guint8 low[NEWS_FINGERPRINT_MOMENT_CELLS];
  guint8 high[NEWS_FINGERPRINT_MOMENT_CELLS];
} NewsFingerprintMoment;

#define NEWS_FINGERPRINT_SPAN_SIDE 16
#define NEWS_FINGERPRINT_SPAN_CELLS (NEWS_FINGERPRINT_SPAN_SIDE * NEWS_FINGERPRINT_SPAN_SIDE)
#define NEWS_FINGERPRINT_SPANS_MAX 256

/* The same on a rougher grid for stretches that cover the whole clip, among means over 0.4 s. A
 * fingerprint that has none is compared without them. */
typedef struct
{
  guint8 low[NEWS_FINGERPRINT_SPAN_CELLS];
  guint8 high[NEWS_FINGERPRINT_SPAN_CELLS];
} NewsFingerprintSpan;

#define NEWS_FINGERPRINT_BANDS 8
#define NEWS_FINGERPRINT_SLOTS_MAX 4096
#define NEWS_FINGERPRINT_BINS 208

/* The power of each band over one stretch of sound, as a level: half decibels, 0 being -120 dB. */
typedef struct
{
  guint8 bands[NEWS_FINGERPRINT_BANDS];
} NewsFingerprintSlot;

/* Pointers are borrowed, and NULL for what the medium lacks. Moments, spans and slots lie at even
 * steps from the start. Each scale doubles the step, so fingerprints of different scales can be
 * compared.
 */
typedef struct
{
  guint width;
  guint height;
  guint milliseconds;
  const NewsFingerprintPicture *picture;
  const guint8 *detail;
  guint detail_at; /* in a clip, the millisecond of its first still graphic */
  const NewsFingerprintMoment *moments;
  guint n_moments;
  guint moment_scale;
  const NewsFingerprintSpan *spans;
  guint n_spans;
  guint span_scale;
  const NewsFingerprintSlot *slots;
  guint n_slots;
  guint slot_scale;
  const guint8 *spectrum; /* NEWS_FINGERPRINT_BINS levels, averaged over the whole sound */
} NewsMediaFingerprint;

GBytes *news_media_fingerprint_pack (const NewsMediaFingerprint *fingerprint);

/* Whether a packed fingerprint (nullable) is of something with a sound track. */
gboolean news_media_fingerprint_has_sound (GBytes *packed);

/* Between a level and the power that it stands for, where full scale is 1. */
guint8 news_fingerprint_level (double power);
double news_fingerprint_power (guint8 level);
