/* What speaks for or against some words being a person or a place. For the English finder alone. */
#pragma once

#include "ingest/analyse/names/english-tokens.h"
#include "ingest/analyse/names/gazetteer.h"

#define PERSONAL (NEWS_WORD_GIVEN | NEWS_WORD_SURNAME | NEWS_WORD_PERSON)
#define LARGE_CITY 250 /* thousands */

typedef NewsEnglishToken Token;

typedef enum
{
  /* In the words. */
  ONE_WORD,
  SEVERAL_WORDS,
  LISTED_PERSON,
  STARTS_GIVEN,
  ENDS_SURNAME,
  GIVEN_OR_SURNAME,
  HAS_INITIAL,
  HAS_UNKNOWN,
  ALL_UNCOMMON,
  HAS_ORDINARY,
  ENDS_ORDINARY,
  ALL_COMMON,
  HAS_PROPER,
  HAS_ACRONYM,
  COUNTRY,
  LARGE_PLACE,
  SMALL_PLACE,
  TEAM,
  PLACE_FORM,
  /* Around them. */
  AFTER_TITLE,
  AFTER_ROLE,
  BEFORE_ROLE,
  SPEAKS,
  WHO_OR_AGE,
  OWNS,
  AFTER_ARTICLE,
  AFTER_ARTICLE_AS_MODIFIER,
  AFTER_LOCATIVE,
  AFTER_TOWARDS,
  AFTER_FEATURE,
  BEFORE_FEATURE,
  BEFORE_PLACE,
  AFTER_PLACE,
  BEFORE_COUNTRY_IN_BRACKETS,
  BEFORE_SCORE,
  AFTER_BODY,
  AS_COMPANY,
  DATELINE,
  BYLINE,
  /* Elsewhere in the text. */
  ECHOED,
  PART_OF_PERSON,
  PART_OF_BODY,
  BESIDE_PERSON,
  N_CLUES
} Clue;

#define BIT(clue) (G_GUINT64_CONSTANT (1) << (clue))

/* Each returns the bits of the clues in, or around, the words from @first to @last. */
guint64 news_clues_within (const Token *first, const Token *last);
guint64 news_clues_around (const Token *first, const Token *last);

/* The words are a person or a place if that sum is the larger and above 0. */
void news_clues_weigh (guint64 clues, int *person, int *place);

static inline gboolean
has (const Token *token, guint32 traits)
{
  return (token->traits & traits) != 0;
}

static inline gboolean
is_word (const Token *token, const char *word)
{
  return token->length == strlen (word)
         && g_ascii_strncasecmp (token->text, word, token->length) == 0;
}

static inline gboolean
is_ordinary (const Token *token)
{
  return has (token, NEWS_WORD_COMMON) && !has (token, PERSONAL | NEWS_WORD_PARTICLE);
}

static inline Clue
size_of_place (const Token *token)
{
  guint32 largest = *news_places_named (token->hash);
  const NewsPlace *place = news_place (largest);

  if (largest != 0 && place->parent == 0)
    return COUNTRY;
  if (largest == 0 || place->thousands >= LARGE_CITY || (token->phrase && place->thousands >= 20))
    return LARGE_PLACE;
  return SMALL_PLACE;
}

static inline gboolean
is_major_place (const Token *token)
{
  return token->shape >= NEWS_SHAPE_CAPITAL && has (token, NEWS_WORD_PLACE)
         && size_of_place (token) != SMALL_PLACE;
}

static inline gboolean
is_title (const Token *token)
{
  return has (token, NEWS_WORD_TITLE) || (has (token, NEWS_WORD_ROLE) && !has (token, PERSONAL));
}
