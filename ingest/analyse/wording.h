/* A story's wording: its tokens, and each distinct term with how much the story dwells on it.
 *
 * A term is a word, a number or a phrase of the vocabulary. Chinese is split by longest match, and
 * what is left over, mostly names, is taken in pairs of characters. Only the start of a long body
 * is read, so the cost has a bound. */
#pragma once

#include "ingest/analyse/stems.h"
#include "ingest/analyse/vocabulary.h"

#define NEWS_TITLE_TOKENS 64
#define NEWS_BODY_TOKENS 1200

typedef struct
{
  guint32 hash;
  NewsWord word;  /* all zero if the vocabulary lacks it */
  float mentions; /* those in the headline and near the start count for more */
  guint16 count;
  guint16 capitals; /* mentions with a capital letter, inside a sentence */
  guint8 kind;      /* NewsStemKind */
  guint8 in_title;
  guint8 in_lower_case; /* at least once */
  guint8 in_name;       /* of a person or place */
} NewsWordUse;

/* One word where it stands, for tone.c. */
typedef struct
{
  guint32 start; /* bytes into the headline, a line end and the body */
  gint8 good;
  gint8 bad;
  guint8 is_first; /* of a clause, until tone.c narrows that to a sentence */
} NewsLeaning;

typedef struct
{
  NewsStem title[NEWS_TITLE_TOKENS];
  guint n_title;
  NewsStem body[NEWS_BODY_TOKENS];
  guint n_body;
  NewsWordUse terms[2 * (NEWS_TITLE_TOKENS + NEWS_BODY_TOKENS)];
  guint n_terms;
  guint16 slots[8192]; /* a hash table of terms, numbered from 1 */
  guint n_han;         /* tokens */
  guint n_words;
  guint n_known_words; /* in the vocabulary, and common */
  float good;          /* mentions of words with a tone, after negation */
  float bad;
  NewsLeaning leanings[NEWS_TITLE_TOKENS + NEWS_BODY_TOKENS];
  guint n_leanings;
} NewsWording;

/* Whether a text of @tokens tokens, with @figures figures among them, is a table. */
static inline gboolean
news_wording_is_table (guint figures, guint tokens)
{
  return figures >= 8 && figures >= 0.22f * tokens;
}

/* Either text may be NULL. */
void news_wording_read (NewsWording *wording, const char *title, const char *body);

/* Marks the Chinese terms that lie within one of @names (nullable): no capitals give them away. */
void news_wording_mark_names (NewsWording *wording, const GPtrArray *names);
