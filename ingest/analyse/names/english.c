/* Names in English text. Each run of capitalised words is cut down to the part that may be a name.
 * What speaks for or against it, in its words and around every place where the text has it, is
 * pooled, and weighed once for a person and once for a place. */
#include "ingest/analyse/names/english-tokens.h"
#include "ingest/analyse/names/gazetteer.h"
#include "ingest/analyse/names/mention.h"

#define MAX_NAME_WORDS 6
#define MAX_RUN_WORDS 24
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

/* A name is a person or a place if that sum is the larger and above 0. */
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

typedef struct Candidate Candidate;
struct Candidate
{
  const Token *first;
  const Token *last;
  guint64 hash;
  guint64 place_hash;
  guint64 own_clues; /* of this occurrence */
  guint64 clues;     /* of all, in the leader */
  Candidate *leader; /* the first with this hash */
  gboolean in_prose; /* in the leader: some occurrence is outside headlines */
};

typedef struct
{
  GArray *candidates;
  GArray *bodies; /* the hashes of the first words of organisations */
  GArray *mentions;
} Finder;

static gboolean
has (const Token *token, guint32 traits)
{
  return (token->traits & traits) != 0;
}

static gboolean
is_small (const Token *token, guint32 traits)
{
  return (token->shape == NEWS_SHAPE_LOWER || token->opens) && has (token, traits);
}

static gboolean
is_word (const Token *token, const char *word)
{
  return token->length == strlen (word)
         && g_ascii_strncasecmp (token->text, word, token->length) == 0;
}

static gboolean
is_ordinary (const Token *token)
{
  return has (token, NEWS_WORD_COMMON) && !has (token, PERSONAL | NEWS_WORD_PARTICLE);
}

static Clue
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

static gboolean
is_major_place (const Token *token)
{
  return token->shape >= NEWS_SHAPE_CAPITAL && has (token, NEWS_WORD_PLACE)
         && size_of_place (token) != SMALL_PLACE;
}

static gboolean
is_title (const Token *token)
{
  return has (token, NEWS_WORD_TITLE) || (has (token, NEWS_WORD_ROLE) && !has (token, PERSONAL));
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
  if (has (token, NEWS_WORD_PERSON) && (!has (token, NEWS_WORD_COMMON) || !token->opens))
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
  else if (has (last, NEWS_WORD_PLACE) && size_of_place (last) == COUNTRY)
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
  if (has (before, NEWS_WORD_CREDIT) || (after->mark == '/' && first != last))
    return BIT (BYLINE);
  if (is_word (before, "by") && (before[-1].mark == '\n' || has (before - 1, NEWS_WORD_CREDIT)))
    return BIT (BYLINE);
  return 0;
}

static guint64
hash_of (const Token *first, const Token *last)
{
  return news_name_hash (0, first->text, last->text + last->length - first->text);
}

static void
add_candidate (Finder *finder, const Token *first, const Token *last, const Token *place)
{
  Candidate candidate = { first, last, first == last ? first->hash : hash_of (first, last) };

  candidate.place_hash =
      place != NULL && has (place, NEWS_WORD_PLACE) ? place->hash : candidate.hash;
  candidate.own_clues =
      clues_before (first, last) | clues_after (last) | clues_in_layout (first, last);
  if (place != NULL)
    candidate.own_clues |= BIT (SEVERAL_WORDS) | BIT (PLACE_FORM);
  else
    candidate.own_clues |= first == last ? clues_in_word (first) : clues_in_words (first, last);
  g_array_append_val (finder->candidates, candidate);
}

static void
add_hint (Finder *finder, const Token *token)
{
  NewsMention hint = { token->text, token->length, NEWS_MENTION_HINT, token->hash };

  if (has (token, NEWS_WORD_DEMONYM)
      || (is_major_place (token) && !has (token, PERSONAL | NEWS_WORD_TEAM | NEWS_WORD_COMMON)))
    g_array_append_val (finder->mentions, hint);
}

static const Token *
find_trait (const Token *first, const Token *last, guint32 traits)
{
  while (last >= first && !has (last, traits))
    last--;
  return last >= first ? last : NULL;
}

/* The last title that has a name after it. "King" in "Martin Luther King Jr." is none. */
static const Token *
find_title (const Token *first, const Token *last)
{
  for (const Token *title = last - 1; title >= first; title--)
    {
      gboolean within_name = title > first && has (title, PERSONAL) && has (title - 1, PERSONAL)
                             && !has (title - 1, NEWS_WORD_PLACE);

      if (has (title + 1, NEWS_WORD_BODY | NEWS_WORD_FEATURE) && !has (title + 1, PERSONAL))
        return NULL;
      if (is_title (title) && !within_name)
        return title;
    }
  return NULL;
}

static gboolean
is_organisation (const Token *first, const Token *last)
{
  const Token *body = find_trait (first, last, NEWS_WORD_BODY);

  return body != NULL && first != last && (!has (body, PERSONAL) || !has (first, NEWS_WORD_GIVEN))
         && !has (last, NEWS_WORD_FEATURE);
}

/* "Hudson River" and "Lake Chad", but not "Grant Hill" or "Park Geun-hye". */
static gboolean
has_place_form (const Token *first, const Token *last)
{
  if (first == last)
    return FALSE;
  if (has (last, NEWS_WORD_FEATURE))
    return !has (last, NEWS_WORD_SURNAME) || !has (first, NEWS_WORD_GIVEN);
  return has (first, NEWS_WORD_DIRECTION) && last == first + 1
         && (has (last, NEWS_WORD_PLACE)
             || !has (last, NEWS_WORD_COMMON | NEWS_WORD_DEMONYM | NEWS_WORD_PROPER));
}

/* Whether the first of several words only qualifies the rest: "Yesterday Smith", "Briton Tim
 * Henman". */
static gboolean
is_qualifier (const Token *first, const Token *last)
{
  if (first->shape == NEWS_SHAPE_INITIAL || has (first, NEWS_WORD_PARTICLE))
    return FALSE;
  if (has (first, NEWS_WORD_GIVEN))
    return (first[1].phrase && has (first + 1, NEWS_WORD_PERSON) && has (first, NEWS_WORD_COMMON))
           || (is_major_place (first) && !has (first, NEWS_WORD_SURNAME)
               && is_ordinary (first + 1));
  if (has (first, NEWS_WORD_DEMONYM) || (first->opens && is_ordinary (first)))
    return TRUE;
  if (is_major_place (first) && !has (first, NEWS_WORD_SURNAME))
    return first->phrase || first->shape == NEWS_SHAPE_UPPER || size_of_place (first) == COUNTRY
           || has (first + 1, NEWS_WORD_COMMON);
  return (first[1].phrase && has (first + 1, NEWS_WORD_PERSON))
         || (last > first + 1
             && (has (first + 1, NEWS_WORD_GIVEN) || !has (first + 1, NEWS_WORD_COMMON))
             && (is_ordinary (first) || has (first, NEWS_WORD_PROPER)
                 || first->shape == NEWS_SHAPE_UPPER));
}

static void
read_run (Finder *finder, const Token *first, const Token *last)
{
  const Token *title = find_title (first, last);

  if (title == NULL && first != last && has (last, NEWS_WORD_TITLE) && !has (last, PERSONAL))
    title = last;
  if (title != NULL)
    {
      if (first < title && is_major_place (first) && !is_organisation (first, title - 1))
        add_candidate (finder, first, first, NULL);
      else if (first < title)
        add_hint (finder, first);
      if (title < last)
        read_run (finder, title + 1, last);
    }
  else if (is_organisation (first, last) && first->shape != NEWS_SHAPE_UPPER)
    {
      g_array_append_val (finder->bodies, first->hash);
      add_hint (finder, first);
    }
  else if (has_place_form (first, last)
           && !(first->opens && is_ordinary (first) && last > first + 1))
    add_candidate (finder, first, last, has (last, NEWS_WORD_FEATURE) ? first : last);
  else if (first != last && is_qualifier (first, last))
    {
      if (is_major_place (first) && (first->shape == NEWS_SHAPE_UPPER || !is_ordinary (last)))
        add_candidate (finder, first, first, NULL);
      else
        add_hint (finder, first);
      read_run (finder, first + 1, last);
    }
  else if (first->phrase && has (first, NEWS_WORD_PERSON) && first != last
           && has (first + 1, NEWS_WORD_GIVEN))
    add_candidate (finder, first, first, NULL);
  else if (last > first + 1 && last->shape == NEWS_SHAPE_UPPER && last->length == 2
           && !has (last, NEWS_WORD_PARTICLE))
    read_run (finder, first, last - 1); /* QC, MP */
  else if (first == last
           && (last[1].mark == '$' || (has (first, NEWS_WORD_DEMONYM) && !is_major_place (first))))
    add_hint (finder, first);
  else if (is_word (first - 1, "of") && first[-2].shape == NEWS_SHAPE_CAPITAL
           && has (first - 2, NEWS_WORD_BODY))
    add_hint (finder, first);
  else if (last - first < MAX_NAME_WORDS)
    add_candidate (finder, first, last, NULL);

  /* A headline's capitals say nothing of where a name ends. */
  for (const Token *token = first; first->headline && first != last && token <= last; token++)
    add_candidate (finder, token, token, NULL);
}

static gboolean
may_be_name (const Token *token)
{
  return token->shape >= NEWS_SHAPE_CAPITAL && !has (token, NEWS_WORD_STOP);
}

static const Token *
end_of_run (const Token *first)
{
  const Token *last = first;

  while (!last->owns && last - first < MAX_RUN_WORDS)
    {
      const Token *next = last + 1;

      while (next->shape == NEWS_SHAPE_LOWER && has (next, NEWS_WORD_PARTICLE) && next < last + 3)
        next++;
      if (!may_be_name (next)
          || (last->shape == NEWS_SHAPE_UPPER && last[-1].mark == '\n'
              && next->shape != NEWS_SHAPE_UPPER))
        break;
      last = next;
    }
  return last;
}

static void
weigh (guint64 clues, int *person, int *place)
{
  *person = *place = 0;
  for (; clues != 0; clues &= clues - 1)
    {
      *person += weights[__builtin_ctzll (clues)].person;
      *place += weights[__builtin_ctzll (clues)].place;
    }
}

static gboolean
is_person (const Candidate *candidate)
{
  const Candidate *leader = candidate->leader;
  int person;
  int place;

  weigh (leader->clues, &person, &place);
  if (!leader->in_prose && !(leader->clues & (BIT (LISTED_PERSON) | BIT (PART_OF_PERSON))))
    person -= 25;
  return person > 0 && person >= place;
}

static void
add_clue (GHashTable *leaders, guint64 hash, Clue clue)
{
  Candidate *leader = g_hash_table_lookup (leaders, &hash);

  if (leader != NULL)
    leader->clues |= BIT (clue);
}

/* "Obama" alone after "Barack Obama", and every shorter ending of a longer name. */
static void
mark_parts (GHashTable *leaders, const Candidate *person)
{
  const char *start = person->first->text;
  const char *end = person->last->text + person->last->length;

  for (const char *word = start; word < end;)
    {
      const char *stop = word + strcspn (word, " \n");

      stop = MIN (stop, end);
      if (stop - word > 1 && stop - word < end - start)
        add_clue (leaders, news_name_hash (0, word, stop - word), PART_OF_PERSON);
      if (word > start && stop < end)
        add_clue (leaders, news_name_hash (0, word, end - word), PART_OF_PERSON);
      word = stop + 1;
    }
}

static gboolean
are_listed_together (const Candidate *one, const Candidate *next)
{
  const Token *between = one->last + 1;

  return next->first == between + 1 && (between->mark == ',' || is_word (between, "and"));
}

static void
pool_clues (Finder *finder)
{
  g_autoptr (GHashTable) leaders = g_hash_table_new (g_int64_hash, g_int64_equal);
  Candidate *start = (Candidate *) (gpointer) finder->candidates->data;
  Candidate *end = start + finder->candidates->len;

  for (Candidate *each = start; each < end; each++)
    {
      if ((each->leader = g_hash_table_lookup (leaders, &each->hash)) == NULL)
        g_hash_table_insert (leaders, &each->hash, each->leader = each);
      each->leader->clues |= each->own_clues;
      each->leader->in_prose |= !each->first->headline;
    }
  for (guint i = 0; i < finder->bodies->len; i++)
    add_clue (leaders, g_array_index (finder->bodies, guint64, i), PART_OF_BODY);
  for (Candidate *each = start; each < end; each++)
    {
      const Candidate *alone =
          each->first != each->last ? g_hash_table_lookup (leaders, &each->last->hash) : NULL;

      if (alone != NULL && alone->in_prose
          && !(alone->clues & (BIT (AFTER_ARTICLE) | BIT (COUNTRY)))
          && (!(alone->clues & BIT (HAS_ORDINARY))
              || (alone->clues & (BIT (SPEAKS) | BIT (AFTER_TITLE)))))
        each->leader->clues |= BIT (ECHOED);
      if (each > start && are_listed_together (each - 1, each))
        {
          gboolean after_person = is_person (each - 1);

          each[-1].leader->clues |= is_person (each) ? BIT (BESIDE_PERSON) : 0;
          each->leader->clues |= after_person ? BIT (BESIDE_PERSON) : 0;
        }
    }
  for (Candidate *each = start; each < end; each++)
    if (each->leader == each && (each->clues & BIT (SEVERAL_WORDS)) && is_person (each))
      mark_parts (leaders, each);
}

/* Enough to be given a directory. Names run together, as on some web pages, are not. */
static gboolean
is_surely_person (const Candidate *candidate)
{
  const guint64 acts = BIT (AFTER_TITLE) | BIT (AFTER_ROLE) | BIT (BEFORE_ROLE) | BIT (SPEAKS)
                       | BIT (WHO_OR_AGE) | BIT (ECHOED) | BIT (BESIDE_PERSON);
  guint64 clues = candidate->leader->clues;

  if (!(clues & BIT (SEVERAL_WORDS)))
    return (clues & BIT (AFTER_TITLE)) && !(clues & BIT (ALL_COMMON));
  if (has (candidate->first, NEWS_WORD_PERSON) && !has (candidate->first, NEWS_WORD_GIVEN))
    return FALSE;
  for (const Token *token = candidate->first + 1; token <= candidate->last; token++)
    if (token->hash == candidate->first->hash || token->phrase)
      return FALSE;
  return (clues & acts)
         || ((clues & BIT (STARTS_GIVEN)) && !(clues & (BIT (HAS_ORDINARY) | BIT (AFTER_BODY))));
}

static void
add_mention (Finder *finder, const Candidate *candidate)
{
  const Token *first = candidate->first;
  guint64 clues = candidate->leader->clues;
  NewsMention mention = { first->text,
                          candidate->last->text + candidate->last->length - first->text };
  int person;
  int place;

  weigh (clues, &person, &place);

  /* "Michael Jordan flew to Jordan". */
  gboolean is_country = (clues & BIT (COUNTRY))
                        && (candidate->own_clues & (BIT (AFTER_LOCATIVE) | BIT (AFTER_PLACE)));
  if (is_person (candidate) && !is_country)
    {
      mention.kind = NEWS_MENTION_PERSON;
      mention.hash = candidate->hash;
      if (has (first - 1, NEWS_WORD_TITLE))
        mention.with_title = hash_of (first - 1, candidate->last);
      mention.sure = is_surely_person (candidate);
      mention.credit = (candidate->own_clues & BIT (BYLINE)) != 0;
    }
  else if (place > 0 || is_country)
    {
      mention.kind = NEWS_MENTION_PLACE;
      mention.hash = candidate->place_hash;
      mention.sure = (clues & (BIT (AFTER_LOCATIVE) | BIT (AFTER_FEATURE) | BIT (DATELINE))) != 0;
    }
  else
    return;
  g_array_append_val (finder->mentions, mention);
}

void
news_find_english_names (const char *text, GHashTable *own, GArray *mentions)
{
  g_autoptr (GArray) tokens = news_english_tokens (text, own);
  g_autoptr (GArray) candidates = g_array_sized_new (FALSE, FALSE, sizeof (Candidate), 64);
  g_autoptr (GArray) bodies = g_array_new (FALSE, FALSE, sizeof (guint64));
  Finder finder = { candidates, bodies, mentions };
  const Token *end = &g_array_index (tokens, Token, tokens->len);
  const char *covered = text;

  for (const Token *token = &g_array_index (tokens, Token, 0); token < end; token++)
    if (may_be_name (token))
      {
        const Token *last = end_of_run (token);

        read_run (&finder, token, last);
        token = last;
      }
  pool_clues (&finder);
  for (guint i = 0; i < candidates->len; i++)
    {
      const Candidate *candidate = &g_array_index (candidates, Candidate, i);
      guint before = mentions->len;

      if (candidate->first->text >= covered)
        add_mention (&finder, candidate);
      if (mentions->len > before)
        covered = candidate->last->text + candidate->last->length;
    }
}
