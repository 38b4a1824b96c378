/* Text as a row of hashes, in which case, width, script, English inflection, spacing and
 * punctuation make no difference. A Han character is a token of its own. The hashes are stored. */
#pragma once

#include <glib.h>

typedef enum
{
  NEWS_STEM_WORD,
  NEWS_STEM_NUMBER,
  NEWS_STEM_HAN, /* or a letter of another script that has no spaces */
} NewsStemKind;

typedef struct
{
  guint32 hash;
  guint32 start; /* bytes into the text */
  guint8 kind;
  guint8 letters;     /* at most 255 */
  guint8 is_capital;  /* begins with one */
  guint8 after_break; /* punctuation or a new line comes before it */
} NewsStem;

/* Reads up to @capacity tokens from @text (nullable), and returns their number. */
guint news_stems_scan (const char *text, NewsStem *tokens, guint capacity);

/* The hash of a run of tokens, from that of all but the last and that of the last. */
static inline guint32
news_hash_join (guint32 run, guint32 next)
{
  guint64 product = (((guint64) run << 32) | next) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return ((product ^ (product >> 32)) * G_GUINT64_CONSTANT (0xd6e8feb86659fd93)) >> 32;
}
