/* What is known of each word and phrase: how rare it is, and what it says of subject and tone.
 * scripts/build/vocabulary-table.c compiles the table from ingest/data/words. It needs no loading.
 */
#pragma once

#include <glib.h>

#define NEWS_N_CATEGORIES 15

static const char *const news_category_keys[NEWS_N_CATEGORIES] = {
  "politics",      "finance",  "technology", "science",   "sports",
  "entertainment", "military", "society",    "health",    "education",
  "cars",          "property", "games",      "lifestyle", "environment"
};

typedef enum
{
  NEWS_WORD_CONTINUES = 1 << 0, /* a longer entry begins with these tokens */
  NEWS_WORD_EMPTY = 1 << 1,     /* says nothing of the subject: "the", "said" */
  NEWS_WORD_FIGURE = 1 << 2,    /* stands for a number: "twelve", "Monday" */
  NEWS_WORD_GOOD = 1 << 3,
  NEWS_WORD_BAD = 1 << 4,
  NEWS_WORD_NEGATES = 1 << 5,
  NEWS_WORD_TOLL = 1 << 6,     /* a figure beside it counts victims: "dead" */
  NEWS_WORD_CORRECTS = 1 << 7, /* marks a corrected story */
} NewsWordFlag;

/* Rarity is in tenths of a power of ten: 60 is one word in a million. */
#define NEWS_RARITY_UNKNOWN 65

#define NEWS_WORD_CUES 2

/* That a word suggests a category. Its weight is the square of the strength. */
typedef struct
{
  guint8 category : 4;
  guint8 strength : 4; /* 0: no cue */
} NewsCategoryCue;

typedef struct
{
  guint32 hash;  /* of its tokens, joined; 0 in a free slot */
  guint8 rarity; /* 0 if it is only the start of a longer entry */
  guint8 flags;
  NewsCategoryCue cues[NEWS_WORD_CUES]; /* the strongest first */
  gint8 good;                           /* how it makes a name near it look; see tone.h */
  gint8 bad;
} NewsWord;

#define NEWS_VOCABULARY_SLOTS (1 << 18)
#define NEWS_VOCABULARY_FILTER_BITS 20

/* The last entry stays free. */
extern const NewsWord news_vocabulary[NEWS_VOCABULARY_SLOTS + 1];

/* Has a bit set for the top bits of each entry's hash. Most runs of Chinese characters are no word,
 * and this tells so from the processor's cache, which the table does not fit. */
extern const guint8 news_vocabulary_filter[(1 << NEWS_VOCABULARY_FILTER_BITS) / 8];

/* The slot that holds @hash, or else the free one, all zero, where it would go. */
static inline guint
news_vocabulary_slot (const NewsWord *table, guint32 hash)
{
  guint slot = hash % NEWS_VOCABULARY_SLOTS;
  while (table[slot].hash != hash && table[slot].hash != 0)
    slot = (slot + 1) % NEWS_VOCABULARY_SLOTS;
  return slot;
}

static inline gboolean
news_vocabulary_may_have (guint32 hash)
{
  hash >>= 32 - NEWS_VOCABULARY_FILTER_BITS;
  return news_vocabulary_filter[hash / 8] >> hash % 8 & 1;
}

/* A macro, because GCC drops calls to a function that only prefetches. */
#define NEWS_VOCABULARY_PREFETCH(hash)                                                             \
  __builtin_prefetch (                                                                             \
      &news_vocabulary[(hash) % NEWS_VOCABULARY_SLOTS * news_vocabulary_may_have (hash)])

static inline const NewsWord *
news_vocabulary_find (guint32 hash)
{
  return &news_vocabulary[news_vocabulary_may_have (hash)
                              ? news_vocabulary_slot (news_vocabulary, hash)
                              : NEWS_VOCABULARY_SLOTS];
}
