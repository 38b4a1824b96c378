/* The tables that compile.c makes from ingest/data/names and the program carries ready to use.
 *
 * Names are found by a hash of their folded letters and digits alone, so "St. Louis" is "St Louis"
 * and 重慶 is 重庆. A bucket holds 32 further bits of the hash in place of the name: one cache line
 * answers a look-up, and a few answers in a billion are false. */
#pragma once

#include "base/fold-entry.h"

/* What a word or phrase may be. The lists in ingest/data/names use these names in lower case. */
typedef enum
{
  NEWS_WORD_PREFIX = 1 << 0,        /* a longer entry starts with it */
  NEWS_WORD_COMMON = 1 << 1,        /* an ordinary word */
  NEWS_WORD_STOP = 1 << 2,          /* never part of a name */
  NEWS_WORD_GIVEN = 1 << 3,         /* a given name */
  NEWS_WORD_SURNAME = 1 << 4,       /* a family name */
  NEWS_WORD_PERSON = 1 << 5,        /* a known person */
  NEWS_WORD_PLACE = 1 << 6,         /* a known place */
  NEWS_WORD_PROPER = 1 << 7,        /* a name of something else */
  NEWS_WORD_DEMONYM = 1 << 8,       /* French, Democrat; in Chinese, 中美 and 访华 */
  NEWS_WORD_TITLE = 1 << 9,         /* President, 总统 */
  NEWS_WORD_ROLE = 1 << 10,         /* striker, 村民 */
  NEWS_WORD_SAYS = 1 << 11,         /* what mostly people do */
  NEWS_WORD_CREDIT = 1 << 12,       /* introduces a writer or photographer */
  NEWS_WORD_BODY = 1 << 13,         /* Ministry, 公司 */
  NEWS_WORD_FEATURE = 1 << 14,      /* River, 县 */
  NEWS_WORD_LOCATIVE = 1 << 15,     /* in, 位于 */
  NEWS_WORD_DIRECTION = 1 << 16,    /* North, Lake: starts the name of a place */
  NEWS_WORD_PARTICLE = 1 << 17,     /* van, bin; 老 in 老王 */
  NEWS_WORD_ABBREVIATED = 1 << 18,  /* its full stop ends no sentence */
  NEWS_WORD_TEAM = 1 << 19,         /* a place that more often means its club */
  NEWS_WORD_ARTICLE = 1 << 20,      /* the, a */
  NEWS_WORD_LINKING = 1 << 21,      /* to, from, of; 发布, 今天: stands between names */
  NEWS_WORD_ORGANISATION = 1 << 22, /* a known organisation */
  NEWS_WORD_OFFICIAL = 1 << 23,     /* Ministry, 法院: a body that every country or town has */
} NewsWordTraits;

/* Above the traits is the cost of a Chinese word, in tenths of -ln (probability). */
#define NEWS_WORD_COST_SHIFT 24
#define NEWS_WORD_TRAITS ((1U << NEWS_WORD_COST_SHIFT) - 1)
#define NEWS_FIRST_HAN 0x4e00
#define NEWS_N_HAN 0x5200
#define NEWS_NO_POSITION G_MAXINT16

/* Starts the hash of "WHO", "CA" or "GRC", which mean something else or nothing in lower case. */
#define NEWS_CODE_HASH (G_GUINT64_CONSTANT (1) << 40)

/* One cache line of a hash table. It fills from the front, and overflows into the next. */
#define NEWS_BUCKET_SIZE 8
typedef struct
{
  guint32 checks[NEWS_BUCKET_SIZE]; /* 0 if free */
  guint32 values[NEWS_BUCKET_SIZE];
} NewsBucket;

typedef struct
{
  guint32 names;  /* in strings: the key, the Chinese name or "", then others up to an empty one */
  guint32 parent; /* 0 for a country */
  guint32 thousands;
  gint16 latitude; /* hundredths of a degree */
  gint16 longitude;
} NewsPlace;

typedef struct
{
  gint16 latitude; /* hundredths of a degree */
  gint16 longitude;
  gint16 continues; /* the line of the point before it */
} NewsBorderPoint;

typedef struct
{
  guint32 names;   /* in strings: the key, then other names up to an empty one */
  guint32 country; /* the place that it is an organ of, or 0 */
  gboolean famous; /* so that its name is enough, wherever it stands */
} NewsOrganisation;

/* Sizes leave the hash tables a third free or more; compile.c fails if the data outgrows them. */
typedef struct
{
  NewsBucket words[110000];      /* traits and cost */
  NewsBucket place_names[22000]; /* the start of a list in namesakes */
  NewsBucket person_names[2000]; /* in strings: the key, then other names up to an empty one */
  NewsBucket organisation_names[3000];  /* in organisations */
  NewsOrganisation organisations[4000]; /* from 1 */
  guint32 characters[NEWS_N_HAN];       /* as words, for words of one character */
  guint32 n_places;
  NewsPlace places[60000];   /* from 1, each before its parts */
  guint32 namesakes[200000]; /* lists of places, largest first, each ending with 0 */
  guint32 n_border_points;
  NewsBorderPoint border_points[70000];
  char strings[];
} NewsNameTables;

static inline guint64
news_name_hash_step (guint64 hash, gunichar folded)
{
  hash = (hash + folded) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return hash ^ (hash >> 29);
}

/* Extends @hash, which is 0 at first, by some text. */
static inline guint64
news_name_hash (guint64 hash, const char *text, gsize length)
{
  for (const char *end = text + length; text < end;)
    {
      if ((guint) ((*text | 0x20) - 'a') < 26)
        {
          hash = news_name_hash_step (hash, *text++ | 0x20);
          continue;
        }

      NewsCharacter character = news_character_at (text);
      text = character.after;
      if (character.class == NEWS_CHAR_GAP)
        continue;
      if (character.expansion == NULL)
        hash = news_name_hash_step (hash, character.folded);
      for (const char *at = character.expansion; at != NULL && *at != '\0';
           at = g_utf8_next_char (at))
        hash = news_name_hash_step (hash, g_utf8_get_char (at));
    }
  return hash;
}

static inline guint64
news_name_hash_string (const char *text)
{
  return news_name_hash (0, text, strlen (text));
}

static inline gsize
news_slot_home (guint64 hash, gsize n_slots)
{
  return (hash >> 32) * n_slots >> 32;
}

/* Whether a word is listed cannot be predicted, so a whole bucket is compared without a branch.
 * Returns: 0 if the table lacks @hash. */
static inline guint32
news_table_find (const NewsBucket *buckets, gsize n_buckets, guint64 hash)
{
  typedef guint32 Four __attribute__ ((vector_size (16), aligned (4), may_alias));
  guint32 check = (guint32) hash | 1;

  for (gsize at = news_slot_home (hash, n_buckets);; at = at + 1 == n_buckets ? 0 : at + 1)
    {
      const Four *checks = (const Four *) buckets[at].checks;
      const Four *values = (const Four *) buckets[at].values;
      Four found =
          ((Four) (checks[0] == check) & values[0]) | ((Four) (checks[1] == check) & values[1]);
      guint32 value = found[0] | found[1] | found[2] | found[3];

      if (G_LIKELY ((value | (buckets[at].checks[NEWS_BUCKET_SIZE - 1] == 0)) != 0))
        return value;
    }
}

#define NEWS_TABLE_FIND(buckets, hash) news_table_find (buckets, G_N_ELEMENTS (buckets), hash)

extern const NewsNameTables news_embedded_names_bin;
#define NEWS_NAME_TABLES (&news_embedded_names_bin)

static inline guint32
news_word_traits (guint64 hash)
{
  return NEWS_TABLE_FIND (NEWS_NAME_TABLES->words, hash);
}

/* The table is far larger than the processor's cache. This is a macro because GCC drops calls to a
 * function that only prefetches. */
#define NEWS_WORD_PREFETCH(hash)                                                                   \
  __builtin_prefetch (                                                                             \
      &NEWS_NAME_TABLES->words[news_slot_home (hash, G_N_ELEMENTS (NEWS_NAME_TABLES->words))])

static inline const NewsPlace *
news_place (guint32 place)
{
  return &NEWS_NAME_TABLES->places[place];
}

static inline const char *
news_place_key (guint32 place)
{
  return NEWS_NAME_TABLES->strings + news_place (place)->names;
}

/* The places that a name may mean, largest first, ending with 0. */
static inline const guint32 *
news_places_named (guint64 hash)
{
  return &NEWS_NAME_TABLES->namesakes[NEWS_TABLE_FIND (NEWS_NAME_TABLES->place_names, hash)];
}

/* Its names are 0 if the name is not listed. */
static inline const NewsOrganisation *
news_organisation_named (guint64 hash)
{
  return &NEWS_NAME_TABLES
              ->organisations[NEWS_TABLE_FIND (NEWS_NAME_TABLES->organisation_names, hash)];
}

/* The next of the names that follow one another in the tables' strings. */
static inline const char *
news_name_next (const char *name)
{
  return name + strlen (name) + 1;
}
