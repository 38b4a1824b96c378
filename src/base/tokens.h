/* Text as a row of tokens: folded words, and single characters of scripts that have no spaces.
 *
 * A term is a 60-bit number, so that the index sorts and compares no strings. Characters, pairs of
 * them and ASCII words of up to 11 letters are spelled out in it. Any other word is its first six
 * letters and a 26-bit hash. Terms are part of the store's format. */
#pragma once

#include <glib.h>

typedef guint64 NewsTerm;

#define NEWS_TERM_BITS 60
#define NEWS_CHARACTER_BITS 18

/* How a word is written. With its term, any but the last gives its very letters. */
typedef enum
{
  NEWS_CASE_LOWER,
  NEWS_CASE_CAPITAL, /* only the first letter */
  NEWS_CASE_UPPER,
  NEWS_CASE_OTHER, /* mixed, or not all ASCII */
} NewsLetterCase;

#define NEWS_CASE_BITS 2

typedef struct
{
  NewsTerm term;
  NewsTerm letters; /* for "iphone15", the term of "iphone"; else 0 */
  guint32 start;    /* bytes into the text */
  guint32 end;
  gboolean joined; /* a character that directly follows another */
  NewsLetterCase letter_case;
} NewsToken;

typedef struct
{
  const char *text;
  const char *next;
  gboolean after_character;
} NewsScanner;

/* @text is valid UTF-8, or NULL. A possessive "'s" is not a token. */
NewsScanner news_scanner (const char *text);
gboolean news_scanner_next (NewsScanner *scanner, NewsToken *token);

/* Appends as many NewsTokens again as @tokens has, for a caller that may not need the whole text.
 * Returns: FALSE if it reached the text's end. */
gboolean news_scanner_extend (NewsScanner *scanner, GArray *tokens);

/* Returns: (transfer full): every NewsToken of @text. */
GArray *news_tokens (const char *text);

/* Returns: (transfer full): a token of @text, folded. */
char *news_token_fold (const char *text, const NewsToken *token);

NewsTerm news_term_of_word (const char *folded);

/* Returns: (transfer full): the letters of an ASCII word of up to 11. */
char *news_term_spelling (NewsTerm term);

static inline gboolean
news_term_is_word (NewsTerm term)
{
  return term >> (NEWS_TERM_BITS - 2) != 0;
}

static inline NewsTerm
news_term_of_pair (NewsTerm first, NewsTerm second)
{
  return first | second >> NEWS_CHARACTER_BITS;
}

/* A character that stands next to a word, as in "5月" and "A股". */
static inline NewsTerm
news_term_beside_word (NewsTerm character)
{
  return character | 1;
}

/* A single character has none: the pairs and the term above say where it stands. */
static inline gboolean
news_term_has_positions (NewsTerm term)
{
  return news_term_is_word (term) || term % (1 << NEWS_CHARACTER_BITS) != 0;
}

typedef struct
{
  NewsTerm first;
  NewsTerm last;
  gboolean exact; /* else it holds other words too */
} NewsTermRange;

/* Appends, in ascending order, the NewsTermRanges that hold every word that begins so. */
void news_term_prefix_ranges (const char *folded, GArray *ranges);
