#include "base/tokens.h"

#include "base/fold-entry.h"
#include "base/fold.h"

/* A term's top two bits. */
typedef enum
{
  KIND_CHARACTERS,
  KIND_SHORT_WORD,
  KIND_LONG_WORD,
  KIND_FOREIGN_WORD, /* not all ASCII */
} Kind;

#define FIRST_TOKENS 48
#define KIND_SHIFT (NEWS_TERM_BITS - 2)
#define SHORT_LETTERS 11
#define HEAD_LETTERS 6
#define HASH_BITS 26
#define MIN_LETTERS_BEFORE_DIGITS 3

/* Words are numbers in base 37, with 0 for "no more letters", so that they sort by prefix. */
#define BASE 37
static const guint64 powers[SHORT_LETTERS + 1] = {
  1,          37,          1369,          50653,           1874161,          69343957,
  2565726409, 94931877133, 3512479453921, 129961739795077, 4808584372417849, 177917621779460413,
};

typedef struct
{
  guint64 spelled; /* the first SHORT_LETTERS */
  guint64 hash;
  guint length;
  gboolean foreign;
} Word;

static inline void
word_add (Word *word, gunichar letter)
{
  guint digit = letter - (letter <= '9' ? '0' - 1 : 'a' - 11);

  if (G_UNLIKELY (digit >= BASE))
    {
      word->foreign = TRUE;
      digit = 1 + letter % (BASE - 1);
    }
  if (++word->length <= SHORT_LETTERS)
    word->spelled += digit * powers[SHORT_LETTERS - word->length];
  word->hash = (word->hash + letter) * 0x9e3779b97f4a7c15;
}

static void
word_add_text (Word *word, const char *folded)
{
  for (; *folded != '\0'; folded = g_utf8_next_char (folded))
    word_add (word, g_utf8_get_char (folded));
}

static NewsTerm
hashed_term (Kind kind, guint64 spelled, guint64 hash)
{
  return (NewsTerm) kind << KIND_SHIFT | spelled / powers[SHORT_LETTERS - HEAD_LETTERS] << HASH_BITS
         | hash >> (64 - HASH_BITS);
}

static inline NewsTerm
word_term (const Word *word)
{
  if (!word->foreign && word->length <= SHORT_LETTERS)
    return (NewsTerm) KIND_SHORT_WORD << KIND_SHIFT | word->spelled;

  guint64 mixed = (word->hash ^ word->hash >> 29) * 0xbf58476d1ce4e5b9;
  return hashed_term (word->foreign ? KIND_FOREIGN_WORD : KIND_LONG_WORD, word->spelled, mixed);
}

/* Accents and soft hyphens fold to nothing and do not end a word. */
static inline gboolean
is_ignored (const NewsCharacter *character)
{
  return character->expansion != NULL && *character->expansion == '\0';
}

static const char *
skip_possessive (const char *at, const NewsCharacter *mark)
{
  if (mark->folded != '\'' || mark->expansion != NULL)
    return at;

  NewsCharacter letter = news_character_at (mark->after);
  if (letter.folded != 's' || news_character_at (letter.after).class == NEWS_CHAR_WORD)
    return at;
  return letter.after;
}

static NewsLetterCase
case_of (const guchar *at, const guchar *end)
{
  gboolean capital = (guint) (*at - 'A') < 26, has_lower = *at >= 'a', has_upper = FALSE;
  guint all = *at;

  while (++at < end)
    {
      has_lower |= *at >= 'a';
      has_upper |= (guint) (*at - 'A') < 26;
      all |= *at;
    }
  if (all >= 0x80 || (has_upper && has_lower))
    return NEWS_CASE_OTHER;
  return has_upper ? NEWS_CASE_UPPER : capital ? NEWS_CASE_CAPITAL : NEWS_CASE_LOWER;
}

/* Nine English words in ten are a few letters, small but for the first, that a space or a simple
 * mark ends. They need no folding and no hash. */
static inline gboolean
scan_plain_word (NewsScanner *scanner, const char *start, NewsToken *token)
{
  guint64 spelled = (guint) (*start | 0x20) - 'a';
  const char *at = start + 1;

  if (spelled >= 26)
    return FALSE;
  for (spelled += 11; (guint) (*at - 'a') < 26; at++)
    spelled = spelled * BASE + (guint) (*at - 'a' + 11);
  if (at - start > SHORT_LETTERS || (guchar) (*at - '\n') > '/' - '\n' || *at == '\'')
    return FALSE;

  *token = (NewsToken){
    .term =
        (NewsTerm) KIND_SHORT_WORD << KIND_SHIFT | spelled * powers[SHORT_LETTERS - (at - start)],
    .start = start - scanner->text,
    .end = at - scanner->text,
    .letter_case = *start < 'a' ? NEWS_CASE_CAPITAL : NEWS_CASE_LOWER,
  };
  scanner->next = at;
  scanner->after_character = FALSE;
  return TRUE;
}

static void
scan_word (NewsScanner *scanner, const char *at, NewsToken *token)
{
  Word word = { 0 };
  gboolean has_digit = FALSE;
  NewsCharacter character;

  for (;; at = character.after)
    {
      for (; (guint) ((*at | 0x20) - 'a') < 26; at++)
        word_add (&word, *at | 0x20);

      character = news_character_at (at);
      if (character.class != NEWS_CHAR_WORD && !is_ignored (&character))
        break;
      if (G_UNLIKELY (character.expansion != NULL))
        {
          word_add_text (&word, character.expansion);
          continue;
        }
      if (character.folded <= '9' && !has_digit)
        {
          has_digit = TRUE;
          if (word.length >= MIN_LETTERS_BEFORE_DIGITS)
            token->letters = word_term (&word);
        }
      word_add (&word, character.folded);
    }
  token->term = word_term (&word);
  token->end = at - scanner->text;
  token->letter_case = case_of ((const guchar *) scanner->text + token->start, (const guchar *) at);
  scanner->next = skip_possessive (at, &character);
  scanner->after_character = FALSE;
}

NewsScanner
news_scanner (const char *text)
{
  text = text != NULL ? text : "";
  return (NewsScanner){ text, text, FALSE };
}

gboolean
news_scanner_next (NewsScanner *scanner, NewsToken *token)
{
  if (scan_plain_word (scanner, scanner->next + (*scanner->next == ' '), token))
    return TRUE;
  for (const char *at = scanner->next; *at != '\0';)
    {
      NewsCharacter character = news_character_at (at);

      if (character.class == NEWS_CHAR_GAP || is_ignored (&character))
        {
          scanner->after_character &= is_ignored (&character);
          at = character.after;
          continue;
        }

      *token = (NewsToken){ .start = at - scanner->text, .letter_case = NEWS_CASE_OTHER };
      if (character.class == NEWS_CHAR_WORD)
        {
          scan_word (scanner, at, token);
          return TRUE;
        }
      token->term = (NewsTerm) character.folded << NEWS_CHARACTER_BITS;
      token->end = character.after - scanner->text;
      token->joined = scanner->after_character;
      scanner->next = character.after;
      scanner->after_character = TRUE;
      return TRUE;
    }
  return FALSE;
}

gboolean
news_scanner_extend (NewsScanner *scanner, GArray *tokens)
{
  guint count = tokens->len, room = count + MAX (count, FIRST_TOKENS);

  g_array_set_size (tokens, room);
  while (count < room && news_scanner_next (scanner, &g_array_index (tokens, NewsToken, count)))
    count++;
  g_array_set_size (tokens, count);
  return count == room;
}

GArray *
news_tokens (const char *text)
{
  GArray *tokens = g_array_new (FALSE, FALSE, sizeof (NewsToken));
  NewsScanner scanner = news_scanner (text);

  while (news_scanner_extend (&scanner, tokens))
    ;
  return tokens;
}

char *
news_token_fold (const char *text, const NewsToken *token)
{
  g_autofree char *written = g_strndup (text + token->start, token->end - token->start);

  return news_fold (written);
}

NewsTerm
news_term_of_word (const char *folded)
{
  Word word = { 0 };

  word_add_text (&word, folded);
  return word_term (&word);
}

char *
news_term_spelling (NewsTerm term)
{
  char *spelling = g_malloc0 (SHORT_LETTERS + 1);

  term %= (NewsTerm) 1 << KIND_SHIFT;
  for (guint i = 0; i < SHORT_LETTERS; i++)
    spelling[i] =
        "\0"
        "0123456789abcdefghijklmnopqrstuvwxyz"[term / powers[SHORT_LETTERS - 1 - i] % BASE];
  return spelling;
}

void
news_term_prefix_ranges (const char *folded, GArray *ranges)
{
  Word word = { 0 };

  word_add_text (&word, folded);
  guint64 rest = powers[SHORT_LETTERS - MIN (word.length, SHORT_LETTERS)] - 1;

  if (!word.foreign && word.length <= SHORT_LETTERS)
    {
      NewsTermRange range = { word_term (&word), word_term (&word) + rest, TRUE };
      g_array_append_val (ranges, range);
    }
  for (Kind kind = word.foreign ? KIND_FOREIGN_WORD : KIND_LONG_WORD; kind <= KIND_FOREIGN_WORD;
       kind++)
    {
      NewsTermRange range = { hashed_term (kind, word.spelled, 0),
                              hashed_term (kind, word.spelled + rest, G_MAXUINT64),
                              kind == KIND_LONG_WORD && word.length <= HEAD_LETTERS };
      g_array_append_val (ranges, range);
    }
}
