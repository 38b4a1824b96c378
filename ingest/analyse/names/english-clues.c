#include "ingest/analyse/names/english-clues.h"

static const struct
{
  gint8 person;
  gint8 place;
} weights[N_CLUES] = {
  [ONE_WORD] = { -30, -20 },
  [SEVERAL_WORDS] = { -12, -24 },
  [LISTED_PERSON] = { 60, -10 },
  [STARTS_GIVEN] = { 24, -10 },
  [ENDS_SURNAME] = { 10, -5 },
  [GIVEN_OR_SURNAME] = { 22, -12 },
  [HAS_INITIAL] = { 15, -20 },
  [HAS_UNKNOWN] = { 5, 3 },
  [ALL_UNCOMMON] = { 12, 3 },
  [HAS_ORDINARY] = { -22, -8 },
  [ENDS_ORDINARY] = { -12, -10 },
  [ALL_COMMON] = { -14, -22 },
  [HAS_PROPER] = { -45, -45 },
  [HAS_ACRONYM] = { -35, -20 },
  [COUNTRY] = { -20, 75 },
  [LARGE_PLACE] = { -12, 42 },
  [SMALL_PLACE] = { -5, 17 },
  [TEAM] = { -15, -30 },
  [PLACE_FORM] = { -35, 55 },
  [AFTER_TITLE] = { 48, -25 },
  [AFTER_ROLE] = { 18, -8 },
  [BEFORE_ROLE] = { 10, 0 },
  [SPEAKS] = { 20, -8 },
  [WHO_OR_AGE] = { 25, -10 },
  [OWNS] = { 3, 0 },
  [AFTER_ARTICLE] = { -28, -8 },
  [AFTER_ARTICLE_AS_MODIFIER] = { -14, 0 },
  [AFTER_LOCATIVE] = { -18, 24 },
  [AFTER_TOWARDS] = { -2, 7 },
  [AFTER_FEATURE] = { -25, 35 },
  [BEFORE_FEATURE] = { -25, 28 },
  [BEFORE_PLACE] = { -8, 14 },
  [AFTER_PLACE] = { -5, 14 },
  [BEFORE_COUNTRY_IN_BRACKETS] = { 25, -25 },
  [BEFORE_SCORE] = { 0, -25 },
  [AFTER_BODY] = { -25, -10 },
  [AS_COMPANY] = { -42, -15 },
  [DATELINE] = { -20, 45 },
  [BYLINE] = { 15, -10 },
  [ECHOED] = { 20, -5 },
  [PART_OF_PERSON] = { 75, -30 },
  [PART_OF_BODY] = { -30, -12 },
  [BESIDE_PERSON] = { 14, -5 },
};

static gboolean
is_small (const Token *token, guint32 traits)
{
  return (token->shape == NEWS_SHAPE_LOWER || token->opens) && has (token, traits);
}

static guint64
clues_in_word (const Token *token)
{
  guint64 clues = BIT (token->phrase && has (token, NEWS_WORD_PERSON) ? SEVERAL_WORDS : ONE_WORD);

  if (has (token, NEWS_WORD_PLACE))
    clues |= BIT (size_of_place (token));
  else if (token->shape != NEWS_SHAPE_CAPITAL)
    clues |= BIT (HAS_ACRONYM);
  if (has (token, NEWS_WORD_TEAM))
    clues |= BIT (TEAM);
  if (has (token, NEWS_WORD_PERSON))
    clues |= BIT (LISTED_PERSON);
  else if (has (token, PERSONAL))
    clues |= BIT (GIVEN_OR_SURNAME);
  if (has (token, NEWS_WORD_PROPER | NEWS_WORD_DEMONYM | NEWS_WORD_TITLE)
      && !has (token, NEWS_WORD_PLACE))
    clues |= BIT (HAS_PROPER);
  if (is_ordinary (token) && !has (token, NEWS_WORD_PLACE))
    clues |= BIT (HAS_ORDINARY);
  if (has (token, NEWS_WORD_COMMON))
    clues |= BIT (ALL_COMMON);
  else if (!has (token, ~NEWS_WORD_PREFIX))
    clues |= BIT (HAS_UNKNOWN);
  return clues;
}

static guint64
clues_in_words (const Token *first, const Token *last)
{
  guint64 clues = BIT (SEVERAL_WORDS) | BIT (ALL_COMMON) | BIT (ALL_UNCOMMON);

  for (const Token *token = first; token <= last; token++)
    {
      if (has (token, NEWS_WORD_PARTICLE))
        continue;
      if (token->shape == NEWS_SHAPE_INITIAL)
        clues |= BIT (token < last ? HAS_INITIAL : HAS_ACRONYM);
      else if (token->shape == NEWS_SHAPE_UPPER && (token < last || !has (first, NEWS_WORD_GIVEN)))
        clues |= BIT (HAS_ACRONYM);
      else if (has (token, NEWS_WORD_PROPER) || (token->phrase && !has (token, PERSONAL)))
        clues |= BIT (token->phrase || token == first ? HAS_PROPER : HAS_ORDINARY);
      else if (is_ordinary (token))
        clues |= BIT (HAS_ORDINARY);
      else if (!has (token, ~NEWS_WORD_PREFIX))
        clues |= BIT (HAS_UNKNOWN);
      clues &= ~BIT (has (token, NEWS_WORD_COMMON) ? ALL_UNCOMMON : ALL_COMMON);
    }
  if (has (first, NEWS_WORD_GIVEN) || (first->phrase && has (first, NEWS_WORD_PERSON)))
    clues |= BIT (STARTS_GIVEN);
  if (has (last, NEWS_WORD_SURNAME | NEWS_WORD_PERSON))
    clues |= BIT (ENDS_SURNAME);
  else if (has (last, NEWS_WORD_PLACE)
           && size_of_place (last) <= (first->shape == NEWS_SHAPE_INITIAL ? LARGE_PLACE : COUNTRY))
    clues |= BIT (HAS_PROPER);
  else if (is_ordinary (last)
           && !(last == first + 1 && !has (first, NEWS_WORD_COMMON)
                && has (first, NEWS_WORD_GIVEN)))
    clues |= BIT (ENDS_ORDINARY);
  return clues;
}

static guint64
clues_before (const Token *first, const Token *last)
{
  const Token *before = first - 1;
  gboolean modifies =
      last[1].shape == NEWS_SHAPE_LOWER && !has (last + 1, NEWS_WORD_STOP | NEWS_WORD_SAYS);

  if (before->mark == ',')
    return is_small (before - 1, NEWS_WORD_ROLE | NEWS_WORD_TITLE) ? BIT (AFTER_ROLE)
           : before[-1].shape >= NEWS_SHAPE_CAPITAL
                   && has (before - 1, NEWS_WORD_PLACE | NEWS_WORD_FEATURE)
               ? BIT (AFTER_PLACE)
               : 0;
  if (has (before, NEWS_WORD_ARTICLE))
    return BIT (modifies || last[1].mark == '-' ? AFTER_ARTICLE_AS_MODIFIER : AFTER_ARTICLE);
  if (before->shape >= NEWS_SHAPE_CAPITAL && is_title (before) && !before->owns)
    return BIT (has (before, NEWS_WORD_TITLE) ? AFTER_TITLE : AFTER_ROLE);
  if (is_small (before, NEWS_WORD_TITLE | NEWS_WORD_ROLE))
    return BIT (AFTER_ROLE);
  if (is_small (before, NEWS_WORD_SAYS) && (before[-1].mark == '"' || before[-1].mark == ','))
    return BIT (SPEAKS);
  if (before->mark == '&' || (is_small (before - 1, NEWS_WORD_ROLE) && is_word (before, "at")))
    return BIT (AFTER_BODY);
  if (is_small (before, NEWS_WORD_BODY))
    return BIT (AFTER_BODY);
  if (is_small (before, NEWS_WORD_LOCATIVE))
    return last->owns && !has (last, NEWS_WORD_PLACE) ? 0 : BIT (AFTER_LOCATIVE);
  if (is_word (before, "of") && is_small (before - 1, NEWS_WORD_FEATURE))
    return BIT (AFTER_FEATURE);
  return is_small (before, NEWS_WORD_TOWARDS) ? BIT (AFTER_TOWARDS) : 0;
}

static guint64
clues_after (const Token *last)
{
  const Token *after = last + 1;

  if (last->owns)
    return BIT (OWNS);
  if (after->mark == '&' || after->mark == '<' || is_word (after, "plc")
      || (is_word (after, "and") && (is_word (after + 1, "Co") || is_word (after + 1, "Company")))
      || (is_word (after, "said") && is_word (after + 1, "its")))
    return BIT (AS_COMPANY);
  if (is_small (after, NEWS_WORD_SAYS))
    return BIT (SPEAKS);
  if (after->shape == NEWS_SHAPE_LOWER && has (after, NEWS_WORD_FEATURE))
    return BIT (BEFORE_FEATURE);
  if (is_word (after, "who") || (after->mark == ',' && is_word (after + 1, "who")))
    return BIT (WHO_OR_AGE);
  if (after->mark == '(' && is_major_place (after + 1) && after[2].mark == ')')
    return BIT (BEFORE_COUNTRY_IN_BRACKETS);
  if (after->shape == NEWS_SHAPE_NUMBER && after->length <= 3 && after[1].shape != NEWS_SHAPE_LOWER)
    return BIT (BEFORE_SCORE);
  if (after->mark != ',')
    return 0;
  if (after[1].shape == NEWS_SHAPE_NUMBER && after[1].length == 2 && after[2].mark == ','
      && after[2].text[1] == ' ')
    return BIT (WHO_OR_AGE);
  if (has (after + 1, NEWS_WORD_ROLE | NEWS_WORD_TITLE) || has (after + 2, NEWS_WORD_TITLE))
    return BIT (BEFORE_ROLE);
  return is_major_place (after + 1) ? BIT (BEFORE_PLACE) : 0;
}

static guint64
clues_in_layout (const Token *first, const Token *last)
{
  const Token *before = first - 1 - (first[-1].mark == ':');
  const Token *after = last + 1;
  gboolean shouts = first->length > 2 && g_ascii_isupper (first->text[first->length - 1]);

  if (first[-1].mark == '\n' && shouts && !has (first, NEWS_WORD_PROPER)
      && (after->mark == ','
          || (has (first, NEWS_WORD_PLACE) && after->shape <= NEWS_SHAPE_NUMBER)))
    return BIT (DATELINE);
  if (has (before, NEWS_WORD_CREDIT)
      || (first != last
          && (after->mark == '/'
              || (before->mark == '/'
                  && (before[-1].shape == NEWS_SHAPE_UPPER
                      || has (before - 1, NEWS_WORD_PROPER | NEWS_WORD_CREDIT))))))
    return BIT (BYLINE);
  if (is_word (before, "by") && (before[-1].mark == '\n' || has (before - 1, NEWS_WORD_CREDIT)))
    return BIT (BYLINE);
  return 0;
}

guint64
news_clues_within (const Token *first, const Token *last)
{
  return first == last ? clues_in_word (first) : clues_in_words (first, last);
}

guint64
news_clues_around (const Token *first, const Token *last)
{
  return clues_before (first, last) | clues_after (last) | clues_in_layout (first, last);
}

void
news_clues_weigh (guint64 clues, int *person, int *place)
{
  *person = *place = 0;
  for (; clues != 0; clues &= clues - 1)
    {
      *person += weights[__builtin_ctzll (clues)].person;
      *place += weights[__builtin_ctzll (clues)].place;
    }
}
