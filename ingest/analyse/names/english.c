/* English text as words and marks. Only the surroundings of capitals are looked up and kept, which
 * is under half of a usual article. */
#include "ingest/analyse/names/tokens.h"

#define MAX_WORD_SIZE 100
#define MAX_PHRASE_TOKENS 10
#define CONTEXT 3 /* tokens kept on each side of a capital */
#define N_AFFIXES 1024
#define NAMED (NEWS_WORD_PLACE | NEWS_WORD_PERSON | NEWS_WORD_ORGANISATION)

typedef enum
{
  MARK = 1,
  NUMBER,
  LOWER,
  CAPITAL, /* from here on, a word has a capital */
  MIXED,   /* McDonald, eBay */
  CODE,    /* CT200h, G20 */
  INITIAL,
  DOTTED, /* U.S. */
  SHORT_UPPER,
  UPPER,
} Shape;

static inline Shape
shape (const NewsNameToken *token)
{
  return token->features[NEWS_FEATURE_SHAPE] % NEWS_OPENS_SENTENCE;
}

static inline gboolean
is_letter (const char *at)
{
  if ((guchar) *at < 0x80)
    return g_ascii_isalnum (*at);
  return news_fold_entry_class (news_fold_entry (g_utf8_get_char (at))) == NEWS_CHAR_WORD;
}

static inline gboolean
is_upper (const char *at)
{
  return (guchar) *at < 0x80 ? g_ascii_isupper (*at) : g_unichar_isupper (g_utf8_get_char (at));
}

static inline gsize
apostrophe_size (const char *at)
{
  return *at == '\'' ? 1 : *at == '\xe2' && at[1] == '\x80' && at[2] == '\x99' ? 3 : 0;
}

/* "O'Neill" and "don't" are one word, and so is "1,200.5"; "Smith's" is not. */
static gsize
joint_size (const char *at)
{
  gsize size = apostrophe_size (at);

  if (size > 0 && is_letter (at + size))
    return g_ascii_tolower (at[size]) == 's' && !is_letter (at + size + 1) ? 0 : size;
  return (*at == '.' || *at == ',') && g_ascii_isdigit (at[-1]) && g_ascii_isdigit (at[1]);
}

static Shape
scan_word (const char *start, const char **end)
{
  const char *at = start;
  guint uppers = 0, lowers = 0, digits = 0;

  while (g_ascii_isupper (at[0]) && at[1] == '.' && at - start < MAX_WORD_SIZE)
    at += 2;
  if (at > start + 2 || (at > start && g_ascii_isupper (*at) && !is_letter (at + 1)))
    {
      *end = at + (g_ascii_isupper (*at) && !is_letter (at + 1));
      return DOTTED;
    }
  for (at = start; at - start < MAX_WORD_SIZE; at = g_utf8_next_char (at))
    {
      for (; *at >= 'a' && *at <= 'z' && at - start < MAX_WORD_SIZE; at++)
        lowers++;
      if (*at == ' ')
        break;
      if (at > start)
        at += joint_size (at);
      if (!is_letter (at))
        break;
      *(is_upper (at) ? &uppers : g_ascii_isdigit (*at) ? &digits : &lowers) += 1;
    }
  *end = at;
  if (uppers == 0)
    return digits > 0 ? NUMBER : LOWER;
  if (digits > 0)
    return CODE;
  if (lowers > 0)
    return uppers == 1 && is_upper (start) ? CAPITAL : MIXED;
  return uppers == 1 ? INITIAL : uppers <= 4 ? SHORT_UPPER : UPPER;
}

/* In ASCII: any dash is '-', any quotation mark '"'. */
static char
mark_of (const char *at)
{
  if (apostrophe_size (at) > 0 && g_ascii_tolower (at[apostrophe_size (at)]) == 's')
    return '\'';
  if ((guchar) *at < 0x80)
    return *at == '\'' || *at == '`' ? '"' : *at == '\t' || *at == '\r' ? ' ' : *at;

  GUnicodeType type = g_unichar_type (g_utf8_get_char (at));
  if (type == G_UNICODE_INITIAL_PUNCTUATION || type == G_UNICODE_FINAL_PUNCTUATION)
    return '"';
  return type == G_UNICODE_DASH_PUNCTUATION ? '-' : type == G_UNICODE_SPACE_SEPARATOR ? ' ' : '*';
}

static void
mark_line_style (NewsNameToken *first, const NewsNameToken *end)
{
  guint counts[UPPER + 1] = { 0 };

  for (const NewsNameToken *token = first; token < end; token++)
    if (token->length > 3 && ++counts[shape (token)] > 1 && shape (token) == LOWER)
      return;

  guint style = counts[UPPER] + counts[SHORT_UPPER] > counts[CAPITAL] + counts[LOWER]
                    ? NEWS_IN_UPPER_CASE
                : counts[CAPITAL] > 2 + 2 * counts[LOWER] ? NEWS_IN_TITLE_CASE
                                                          : 0;
  for (NewsNameToken *token = first; token < end; token++)
    token->features[NEWS_FEATURE_SHAPE] |= style;
}

/* Hard-wrapped text breaks its lines anywhere, even inside a name. */
static gboolean
is_soft_break (const NewsNameToken *before, const char *line, const char *at)
{
  return at - line > 40 && at - line < 82 && is_letter (at + 1) && !g_ascii_isdigit (at[1])
         && (shape (before) == LOWER || shape (before) == CAPITAL || before->text[0] == ',');
}

static NewsNameToken *
split (const char *text, NewsNameToken *token)
{
  NewsNameToken *line_start = token;
  const char *line = text;
  guint opens = NEWS_OPENS_SENTENCE;

  for (const char *at = text, *end; *at != '\0'; at = end)
    {
      at += at[0] == ' ' && at[1] != '\0';
      for (end = at; (guint) (*end - 'a') < 26 && end - at < MAX_WORD_SIZE;)
        end++;
      if (end > at && *end == ' ' && at > text && at[-1] == ' ') /* as most words are */
        {
          *token++ = (NewsNameToken){ at, .features = { LOWER | opens }, .length = end - at };
          opens = 0;
          continue;
        }

      gboolean word = *at != ' ' && is_letter (at);
      char mark = word ? '\0' : mark_of (at);

      end = g_utf8_next_char (at);
      if (mark == '\n' && line != text && is_soft_break (token - 1, line, at))
        mark = ' ';
      if (*at == '\n')
        line = end;
      if (mark == ' ' || (mark == '\n' && token == line_start))
        continue;

      guint form = word ? scan_word (at, &end) | opens : MARK;
      if (at == news_token_end (token - 1) && at > text && mark != '\n' && at[-1] != '\n')
        form |= NEWS_UNSPACED;
      *token++ = (NewsNameToken){
        at, { word ? 0 : news_name_hash_step (NEWS_CODE_HASH, mark) }, { form }, .length = end - at
      };
      opens = word ? 0 : strchr ("\n.!?:", mark) != NULL ? NEWS_OPENS_SENTENCE : opens;
      if (mark == '\n')
        {
          mark_line_style (line_start, token);
          line_start = token;
        }
    }
  mark_line_style (line_start, token);
  return token;
}

static guint16
affix (const char *text, gsize length)
{
  guint64 hash = 0;

  for (gsize i = 0; i < length; i++)
    hash = news_name_hash_step (hash, (guchar) g_ascii_tolower (text[i]));
  return 1 + hash % (N_AFFIXES - 1);
}

/* A word is looked up in two steps, so that the table is fetched for many words at once. Between
 * them the token holds its hash as the second key. */
static inline void
fetch (NewsNameToken *token)
{
  if (shape (token) == NUMBER)
    token->keys[0] = news_name_hash_step (NEWS_CODE_HASH, '0' + MIN (token->length, 5));
  if (token->keys[0] != 0 || token->keys[1] != 0)
    return;
  token->keys[1] = news_name_hash (0, token->text, token->length);
  NEWS_WORD_PREFETCH (token->keys[1]);
}

static void
describe (NewsNameToken *token)
{
  fetch (token);
  if (token->keys[0] != 0)
    return;

  Shape form = shape (token);
  guint64 hash = token->keys[1];

  token->keys[1] = 0;
  token->traits = news_word_traits (hash) & NEWS_WORD_TRAITS;
  token->phrase = token->length;
  token->keys[0] = form == LOWER ? ~hash : hash;
  if (form == LOWER)
    token->traits &= ~(NAMED | NEWS_WORD_GIVEN | NEWS_WORD_SURNAME | NEWS_WORD_PROPER);
  else
    {
      gsize length = MIN (token->length, 3);

      token->features[NEWS_FEATURE_PREFIX] = affix (token->text, length);
      token->features[NEWS_FEATURE_SUFFIX] = affix (news_token_end (token) - length, length);
    }
  if (form >= DOTTED)
    token->traits |= news_word_traits (news_name_hash (NEWS_CODE_HASH, token->text, token->length));
  news_token_set_traits (token, token->traits, hash);
}

/* Marks every listed phrase that starts at @first, which stands for the longest. */
static void
mark_phrases (NewsNameToken *first, const NewsNameToken *end)
{
  guint64 hash = first->keys[0];
  guint32 traits = first->traits;

  for (NewsNameToken *last = first + 1;
       last < end && last < first + MAX_PHRASE_TOKENS && (traits & NEWS_WORD_PREFIX); last++)
    {
      if (shape (last) == MARK && strchr ("-&.'\xe2", last->text[0]) == NULL)
        return;
      if (shape (last) == MARK)
        continue;
      hash = news_name_hash (hash, last->text, last->length);
      traits = news_word_traits (hash);
      if ((shape (last) == LOWER && last->text[-1] != '-') || (traits & NEWS_WORD_COMMON)
          || !(traits & (NAMED | NEWS_WORD_DEMONYM | NEWS_WORD_PROPER | NEWS_WORD_TITLE)))
        continue;
      news_tokens_mark_listed (first, last, traits);
      for (NewsNameToken *inner = first + 1; inner <= last; inner++)
        {
          describe (inner);
          inner->phrase = 0;
        }
      first->traits = traits & NEWS_WORD_TRAITS;
      first->phrase = MIN (news_token_end (last) - first->text, G_MAXUINT16);
    }
}

static gboolean
may_be_name (const NewsNameToken *token)
{
  gboolean only_opens = (token->features[NEWS_FEATURE_SHAPE] & NEWS_OPENS_SENTENCE)
                        && shape (token) == CAPITAL && (token->traits & NEWS_WORD_STOP);

  return !only_opens && (token->length > 1 || token->text[0] != 'I');
}

void
news_english_tokens (const char *text, GArray *tokens)
{
  NewsNameToken *first = news_tokens_begin (tokens, text);
  NewsNameToken *end = split (text, first);
  NewsNameToken *kept = first;
  NewsNameToken *next = first; /* the first that has been neither kept nor left out */

  for (NewsNameToken *token = first; token < end; token++)
    if (shape (token) >= CAPITAL)
      fetch (token);
  for (NewsNameToken *token = first; token < end; token++)
    if (shape (token) >= CAPITAL)
      {
        describe (token);
        mark_phrases (token, end);
      }
  for (NewsNameToken *token = first, *name = NULL; token < end; token++)
    {
      if (shape (token) >= CAPITAL && may_be_name (token))
        name = token;
      if (name == NULL || token > name + CONTEXT)
        continue;
      if (token - CONTEXT > next)
        {
          next = token - CONTEXT;
          *kept++ = (NewsNameToken){ next->text };
        }
      for (; next <= token; next++)
        {
          fetch (next);
          *kept++ = *next;
        }
    }
  for (NewsNameToken *token = first; token < kept; token++)
    if (token->keys[1] != 0)
      describe (token);
  news_tokens_finish (tokens, kept, text + strlen (text));
}
