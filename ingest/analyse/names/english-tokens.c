#include "ingest/analyse/names/english-tokens.h"

#include "ingest/analyse/names/tables.h"

#define MAX_WORD_SIZE 100
#define MAX_PHRASE_WORDS 7
#define NAMED (NEWS_WORD_PLACE | NEWS_WORD_PERSON | NEWS_WORD_DEMONYM)
#define PERSONAL (NEWS_WORD_GIVEN | NEWS_WORD_SURNAME | NEWS_WORD_PERSON)

typedef NewsEnglishToken Token;

typedef struct
{
  Token *tokens;
  guint n_tokens;
  guint line_start;
  GHashTable *own;
} Scanner;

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

static inline const char *
skip_letters (const char *at)
{
  for (;; at = g_utf8_next_char (at))
    {
      while (g_ascii_islower (*at))
        at++;
      if (!is_letter (at))
        return at;
    }
}

static inline gsize
apostrophe_size (const char *at)
{
  return *at == '\'' ? 1 : *at == '\xe2' && at[1] == '\x80' && at[2] == '\x99' ? 3 : 0;
}

static guint32
traits_of (const Scanner *scanner, guint64 hash)
{
  guint32 traits = news_word_traits (hash);

  if (scanner->own != NULL && g_hash_table_contains (scanner->own, &hash))
    return (traits & NEWS_WORD_PREFIX) | NEWS_WORD_PERSON;
  return traits;
}

static void
describe (const Scanner *scanner, Token *token)
{
  if (token->described || token->shape < NEWS_SHAPE_LOWER)
    return;
  token->hash = news_name_hash (0, token->text, token->length);
  token->traits = traits_of (scanner, token->hash);
  token->described = TRUE;
}

/* "Ki-moon", "al-Assad" and "Addo-Quaye" are one word; "London-based" and "anti-Trump" are two. */
static gboolean
hyphen_joins (const char *start, const char *hyphen)
{
  const char *end = skip_letters (hyphen + 1);
  gboolean capital_tail = is_upper (hyphen + 1);

  if (!is_upper (start) && !capital_tail)
    return TRUE;

  guint32 head = news_word_traits (news_name_hash (0, start, hyphen - start));
  guint32 tail = news_word_traits (news_name_hash (0, hyphen, end - hyphen));
  if (news_word_traits (news_name_hash (0, start, end - start)) & (NAMED | NEWS_WORD_TITLE))
    return TRUE;
  if (head & NEWS_WORD_PARTICLE)
    return capital_tail;
  if (!is_upper (start) || is_upper (start + 1) || g_ascii_isdigit (hyphen[1]))
    return FALSE;
  if (capital_tail && (head & PERSONAL || !(head & (NEWS_WORD_COMMON | NEWS_WORD_DEMONYM)))
      && (tail & (NEWS_WORD_GIVEN | NEWS_WORD_SURNAME)) && !(head & tail & NEWS_WORD_PERSON))
    return TRUE;
  if (capital_tail)
    return !(head & NAMED && tail & NAMED) && !(tail & NEWS_WORD_TITLE)
           && (head & (NEWS_WORD_GIVEN | NEWS_WORD_SURNAME) || !(head & (NAMED | NEWS_WORD_PROPER)))
           && !(tail & NEWS_WORD_PERSON && head & NEWS_WORD_COMMON);
  return hyphen - start <= (tail & NEWS_WORD_COMMON ? 5 : 7)
         && end - hyphen <= (tail & NEWS_WORD_COMMON && hyphen - start > 4 ? 3 : 6)
         && !(head & NEWS_WORD_PERSON)
         && (!(tail & NEWS_WORD_COMMON) || !(head & NAMED) || hyphen - start <= 3);
}

static const char *
word_end (const char *start)
{
  const char *end = skip_letters (start);

  /* U.S., J.K. */
  if (end == start + 1 && *end == '.' && g_ascii_isupper (*start))
    {
      while (*end == '.' && g_ascii_isupper (end[1]) && !is_letter (end + 2))
        end += 2;
      return end + (*end == '.');
    }
  while (end - start < MAX_WORD_SIZE)
    {
      gsize apostrophe = apostrophe_size (end);
      const char *next = end + MAX (apostrophe, 1);

      if ((apostrophe == 0 && *end != '-') || !is_letter (next))
        break;
      if (apostrophe > 0 ? g_ascii_tolower (*next) == 's' && !is_letter (next + 1)
                         : !hyphen_joins (start, end))
        break;
      end = skip_letters (next);
    }
  return end;
}

/* "CT200h", and words run together, "MinistryWhile"; not "McDonald". */
static gboolean
is_code (const char *start, const char *end)
{
  for (const char *at = start + 1; at < end; at++)
    if (g_ascii_isdigit (*at)
        || (at > start + 5 && g_ascii_isupper (*at) && g_ascii_islower (at[-1])
            && g_ascii_islower (at[-3]) && g_ascii_islower (at[-4])))
      return TRUE;
  return FALSE;
}

static NewsWordShape
shape_of (const char *start, const char *end)
{
  const char *second = g_utf8_next_char (start);

  if (g_ascii_isdigit (*start) || end - start > MAX_WORD_SIZE
      || (is_upper (start) && is_code (start, end)))
    return NEWS_SHAPE_NUMBER;
  if (!is_upper (start))
    {
      const char *hyphen = end - start > 4 ? memchr (start, '-', 4) : NULL;

      return hyphen != NULL && is_upper (hyphen + 1) ? NEWS_SHAPE_CAPITAL : NEWS_SHAPE_LOWER;
    }
  if (second == end || *second == '.')
    return NEWS_SHAPE_INITIAL;
  return is_upper (second) && !g_ascii_islower (end[-1]) ? NEWS_SHAPE_UPPER : NEWS_SHAPE_CAPITAL;
}

/* Case tells some words apart that the tables cannot: "US" and "Us", "A." and "A". */
static void
refine (Token *token)
{
  gboolean dotted = token->shape == NEWS_SHAPE_INITIAL && token->length > 2;

  if ((dotted || (token->shape == NEWS_SHAPE_UPPER && token->length <= 3))
      && (token->traits & (NEWS_WORD_PLACE | NEWS_WORD_PROPER)))
    {
      token->shape = NEWS_SHAPE_UPPER;
      token->traits &= NEWS_WORD_PLACE | NEWS_WORD_PROPER | NEWS_WORD_PREFIX;
    }
  else if (token->shape == NEWS_SHAPE_INITIAL && token->length > 1)
    token->traits &= NEWS_WORD_PREFIX;
  else if (token->length <= 2)
    token->traits &= ~NEWS_WORD_PLACE;
}

static const char *
scan_word (const Scanner *scanner, Token *token, const char *start)
{
  const char *end = word_end (start);

  token->shape = shape_of (start, end);
  token->length = MIN (end - start, MAX_WORD_SIZE);
  if (token->shape < NEWS_SHAPE_CAPITAL)
    return end;

  describe (scanner, token);
  refine (token);
  if (*end == '.' && (token->traits & NEWS_WORD_ABBREVIATED))
    token->length = ++end - start;

  /* Wire copy may put a space before the apostrophe. */
  const char *after = end + (end[0] == ' ' && end[1] == '\'');
  gsize apostrophe = apostrophe_size (after);
  if (apostrophe > 0 && g_ascii_tolower (after[apostrophe]) == 's'
      && !is_letter (after + apostrophe + 1))
    {
      token->owns = TRUE;
      end = after + apostrophe + 1;
    }
  return end;
}

static char
mark_of (const char *at)
{
  if ((guchar) *at < 0x80)
    return *at == '\'' || *at == '`' ? '"' : *at;

  GUnicodeType type = g_unichar_type (g_utf8_get_char (at));
  if (type == G_UNICODE_INITIAL_PUNCTUATION || type == G_UNICODE_FINAL_PUNCTUATION)
    return '"';
  return type == G_UNICODE_DASH_PUNCTUATION ? '-' : type == G_UNICODE_SPACE_SEPARATOR ? ' ' : '*';
}

/* The number of tokens in the longest listed phrase that starts at @first, which becomes it. */
static guint
join_phrase (const Scanner *scanner, Token *first, const Token *end)
{
  guint64 hash = first->hash;
  guint32 traits = first->traits;
  guint taken = 1;

  for (const Token *last = first + 1; last < end && last < first + MAX_PHRASE_WORDS; last++)
    {
      if (last->shape == NEWS_SHAPE_MARK && (last->mark == '-' || last->mark == '&')
          && (last->mark == '&' || last->text[-1] != ' '))
        continue;
      if (last->shape == NEWS_SHAPE_MARK || (!(traits & NEWS_WORD_PREFIX) && scanner->own == NULL))
        break;
      hash = news_name_hash (hash, last->text, last->length);
      traits = traits_of (scanner, hash);
      if (last->shape >= NEWS_SHAPE_CAPITAL && !(traits & NEWS_WORD_COMMON)
          && (traits & (NAMED | NEWS_WORD_PROPER | NEWS_WORD_TITLE))
          && (!(first->traits & NEWS_WORD_TITLE) || !(traits & NEWS_WORD_PERSON)))
        {
          taken = last - first + 1;
          first->length = last->text + last->length - first->text;
          first->hash = hash;
          first->owns = last->owns;
          first->phrase = TRUE;
        }
    }
  if (taken > 1)
    {
      first->traits = traits_of (scanner, first->hash);
      first->shape = first->shape == NEWS_SHAPE_INITIAL ? NEWS_SHAPE_CAPITAL : first->shape;
    }
  return taken;
}

static gboolean
is_plain_word (const Token *token)
{
  return (token->traits & NEWS_WORD_STOP)
         || ((token->traits & NEWS_WORD_COMMON)
             && !(token->traits & (NEWS_WORD_GIVEN | NEWS_WORD_SURNAME | NAMED)));
}

/* Where every word has a capital, ordinary words lose theirs. */
static void
read_as_headline (Token *first, const Token *end)
{
  guint plain = 0;
  guint small = 0;

  for (const Token *token = first; token < end; token++)
    {
      small += token->shape == NEWS_SHAPE_LOWER && token->length > 4;
      plain += token->shape >= NEWS_SHAPE_CAPITAL && is_plain_word (token)
               && !(token->traits & (NEWS_WORD_TITLE | NEWS_WORD_BODY | NEWS_WORD_FEATURE));
      if (small > 1)
        return;
    }
  for (Token *token = first; plain > 1 + small * 2 && token < end; token++)
    {
      token->headline = TRUE;
      if (token->shape >= NEWS_SHAPE_CAPITAL && is_plain_word (token))
        token->shape = NEWS_SHAPE_LOWER;
      else if (token->shape == NEWS_SHAPE_UPPER && token->length > 4)
        token->shape = NEWS_SHAPE_CAPITAL;
    }
}

static void
finish_line (Scanner *scanner)
{
  Token *first = scanner->tokens + scanner->line_start;
  const Token *end = scanner->tokens + scanner->n_tokens;
  Token *kept = first;

  for (Token *token = first; token < end;)
    {
      guint taken = token->shape >= NEWS_SHAPE_CAPITAL ? join_phrase (scanner, token, end) : 1;

      *kept++ = *token;
      token += taken;
    }
  read_as_headline (first, kept);
  scanner->line_start = scanner->n_tokens = kept - scanner->tokens;
}

static gboolean
opens_sentence (const Token *token)
{
  const Token *before = token - 1;

  return before->shape == NEWS_SHAPE_MARK && strchr ("\n.!?:\"-*(", before->mark) != NULL;
}

/* Hard-wrapped text breaks its lines anywhere, even inside a name. */
static gboolean
is_soft_break (const Scanner *scanner, const char *line, const char *at)
{
  const Token *before = scanner->tokens + scanner->n_tokens - 1;

  return at - line > 40 && at - line < 82 && scanner->tokens[NEWS_ENGLISH_MARGIN].text != line
         && (before->shape != NEWS_SHAPE_MARK || before->mark == ',') && is_letter (at + 1)
         && before->shape != NEWS_SHAPE_NUMBER && !g_ascii_isdigit (at[1]);
}

static void
add_line_ends (Scanner *scanner, const char *at, guint count)
{
  finish_line (scanner);
  while (count-- > 0)
    scanner->tokens[scanner->n_tokens++] = (Token){ at, .mark = '\n' };
  scanner->line_start = scanner->n_tokens;
}

GArray *
news_english_tokens (const char *text, GHashTable *own)
{
  /* Pages past those that are written are never touched. */
  GArray *tokens =
      g_array_sized_new (FALSE, FALSE, sizeof (Token), strlen (text) + 2 * NEWS_ENGLISH_MARGIN);
  Scanner scanner = { (Token *) (gpointer) tokens->data, 0, 0, own };
  const char *line = text;
  const char *at = text;

  add_line_ends (&scanner, at, NEWS_ENGLISH_MARGIN);
  while (*at != '\0')
    {
      Token *token = scanner.tokens + scanner.n_tokens;

      if (*at == ' ')
        at++;
      else if (is_letter (at))
        {
          *token = (Token){ at };
          at = scan_word (&scanner, token, at);
          token->opens = token->shape >= NEWS_SHAPE_CAPITAL && opens_sentence (token);
          scanner.n_tokens++;
        }
      else if (*at == '\n')
        {
          if (!is_soft_break (&scanner, line, at))
            add_line_ends (&scanner, at, 1);
          line = ++at;
        }
      else
        {
          *token = (Token){ at, .mark = mark_of (at) };
          scanner.n_tokens += token->mark != ' ';
          at = g_utf8_next_char (at);
        }
    }
  add_line_ends (&scanner, at, NEWS_ENGLISH_MARGIN);

  for (Token *token = scanner.tokens; token < scanner.tokens + scanner.n_tokens; token++)
    for (int near = -2; token->shape >= NEWS_SHAPE_CAPITAL && near <= 2; near++)
      describe (&scanner, token + near);
  return g_array_set_size (tokens, scanner.n_tokens);
}
