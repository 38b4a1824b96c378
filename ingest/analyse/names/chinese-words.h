/* Cutting a stretch of Chinese characters into words. For the Chinese finder alone. */
#pragma once

#include "ingest/analyse/names/tables.h"

#define MAX_STRETCH 160 /* characters with no punctuation */
#define MAX_WORD 12
#define PERSONAL_CUE (NEWS_WORD_TITLE | NEWS_WORD_ROLE | NEWS_WORD_CREDIT)

typedef enum
{
  LISTED,
  NATIVE_NAME,
  FOREIGN_NAME,
  PLACE_NAME,
} Origin;

/* A character, with the best way to read the stretch up to it. */
typedef struct
{
  const char *text;
  const NewsCharacter *facts;
  gunichar folded;
  guint32 opens; /* the traits of the words that start here */
  guint32 words[MAX_WORD];
  guint8 n_words; /* by length; 0 where there is none */
  guint8 from;    /* where the best word that ends before this character starts */
  guint8 origin;
  guint32 traits;
  int cost;
} Cell;

typedef struct
{
  guint start;
  guint end;
  Origin origin;
  guint32 traits;
} Word;

typedef struct
{
  Cell cells[MAX_STRETCH + 1];
  guint length;
  gunichar before; /* the marks around the stretch */
  gunichar after;
  guint32 carried; /* the traits of the last word of the stretch before, across a space or colon */
  GHashTable *own;
  GArray *mentions;
} Reader;

/* Fills @words, and ends them with an empty one. Returns: their number. */
guint news_cut_chinese (Reader *reader, Word *words);

static inline gboolean
is_name_dot (gunichar mark)
{
  return mark == 0xb7 || mark == 0x2022 || mark == 0x30fb || mark == 0x2027;
}

static inline guint64
hash_of (const Reader *reader, guint start, guint end)
{
  guint64 hash = 0;

  for (guint i = start; i < end; i++)
    hash = news_name_hash_step (hash, reader->cells[i].folded);
  return hash;
}

static inline guint32
traits_before (const Reader *reader, guint start)
{
  return start > 0 ? reader->cells[start].traits : reader->carried;
}
