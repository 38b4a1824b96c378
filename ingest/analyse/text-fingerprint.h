/* Text fingerprints: what the comparer needs of a story's wording, made away from the filing
 * thread. */
#pragma once

#include "ingest/analyse/wording.h"

#define NEWS_TEXT_KEYS 6
#define NEWS_FINGERPRINT_TERMS 160

typedef struct
{
  guint32 hash;
  guint16 emphasis;   /* how much the story dwells on it, in 256ths */
  guint8 rarity;      /* in the language at large, as in vocabulary.h */
  guint8 is_name : 1; /* of a person, place, firm or the like */
  guint8 in_headline : 1;
  guint8 unused : 6; /* named so that it is stored as 0 */
} NewsFingerprintTerm;

typedef struct
{
  guint32 keys[NEWS_TEXT_KEYS]; /* a reprint almost surely shares one; 0 is none */
  float category_margin;        /* from 0 to 1: how sure found.category is */
  guint32 n_terms;
  NewsFingerprintTerm terms[]; /* the most telling ones, in no order */
} NewsTextFingerprint;

GBytes *news_text_fingerprint_new (const NewsWording *wording, float category_margin);

/* Borrowed from @bytes (nullable). What is no fingerprint gives an empty one. */
const NewsTextFingerprint *news_text_fingerprint_view (GBytes *bytes);

/* The least of the @keep largest of @count values, or 0 if there are no more than @keep.
 * Reorders them, in linear time. */
float news_select_threshold (float *values, guint count, guint keep);
