/* Chinese text as characters; a run of letters or digits is one token. The characters
 * are cut into their likeliest listed words. The cut binds nothing: it only tells the tagger which
 * word a character may be part of. */
#include "ingest/analyse/names/tokens.h"

#define WINDOW 256 /* tokens that are cut together */
#define USUAL_WORD 4
#define MAX_WORD 14
#define MAX_RUN_SIZE 100
#define UNKNOWN_CHARACTER_COST 150
#define NAME_TRAITS                                                                                \
  (NEWS_WORD_GIVEN | NEWS_WORD_SURNAME | NEWS_WORD_PERSON | NEWS_WORD_PLACE | NEWS_WORD_PROPER     \
   | NEWS_WORD_DEMONYM | NEWS_WORD_BODY | NEWS_WORD_FEATURE | NEWS_WORD_ORGANISATION               \
   | NEWS_WORD_OFFICIAL | NEWS_WORD_TITLE)

typedef enum
{
  MARK = 1,
  NUMBER,
  LETTERS,
  ALONE,
  IN_WORD, /* plus 3 * (2, 3 or more characters), plus the first, an inner or the last one */
} Shape;

static inline Shape
shape (const NewsNameToken *token)
{
  return token->features[NEWS_FEATURE_SHAPE];
}

/* The listed words in a window, by their last token and their length less one. */
typedef struct
{
  guint8 costs[WINDOW][MAX_WORD]; /* 0 if there is no such word */
  guint8 longest[WINDOW];
  guint32 entries[MAX_WORD][WINDOW];
  guint64 hashes[MAX_WORD][WINDOW];
} Lattice;

/* Until its window is cut, a character's token holds the folded character in place of a word. */
static inline gunichar
folded (const NewsNameToken *token)
{
  return token->keys[1];
}

/* Finds all words of two characters, then all of three, and so on. Each round fetches its part of
 * the table before it reads it, and has few branches, since none could be predicted. */
static void
find_words (NewsNameToken *tokens, guint n, Lattice *lattice)
{
  guint16 ends[WINDOW]; /* of the runs that a longer word may start with */
  guint n_ends = 0;

  memset (lattice->costs, 0, n * sizeof *lattice->costs);
  memset (lattice->longest, USUAL_WORD, n);
  for (guint i = 0; i < n; i++)
    {
      gunichar index = folded (tokens + i) - NEWS_FIRST_HAN;
      guint32 entry = index < NEWS_N_HAN ? NEWS_NAME_TABLES->characters[index] : 0;

      entry |=
          entry <= NEWS_WORD_TRAITS ? (guint32) UNKNOWN_CHARACTER_COST << NEWS_WORD_COST_SHIFT : 0;
      lattice->costs[i][0] = entry >> NEWS_WORD_COST_SHIFT;
      lattice->entries[0][i] = entry;
      lattice->hashes[0][i] = tokens[i].keys[0];
      ends[n_ends] = i;
      n_ends += entry & NEWS_WORD_PREFIX;
    }
  for (guint more = 1; more < MAX_WORD && n_ends > 0; more++)
    {
      guint n_longer = 0;

      n_ends -= ends[n_ends - 1] == n - 1;
      for (guint i = 0; i < n_ends; i++)
        {
          guint last = ends[i] + 1;
          guint64 hash =
              news_name_hash_step (lattice->hashes[more - 1][last - 1], folded (tokens + last));

          NEWS_WORD_PREFETCH (hash);
          lattice->hashes[more][last] = hash;
          ends[n_longer] = last;
          n_longer += folded (tokens + last) != 0;
        }
      n_ends = 0;
      for (guint i = 0; i < n_longer; i++)
        {
          guint last = ends[i];
          guint32 entry = news_word_traits (lattice->hashes[more][last]);

          /* 毛主席 is listed as an alias but has no trait, and is read as a surname and a title. */
          gboolean is_word = (entry & NEWS_WORD_TRAITS & ~NEWS_WORD_PREFIX) != 0;

          lattice->costs[last][more] = (entry >> NEWS_WORD_COST_SHIFT) * is_word;
          lattice->entries[more][last] = entry;
          lattice->longest[last] = MAX (more + 1, USUAL_WORD);
          news_tokens_mark_listed (tokens + last - more, tokens + last, entry);
          ends[n_ends] = last;
          n_ends += entry & NEWS_WORD_PREFIX;
        }
    }
}

static void
describe_word (NewsNameToken *first, guint length, guint32 entry, guint64 hash)
{
  guint shape = length == 1 ? ALONE : IN_WORD + 3 * MIN (length - 2, 2);
  NewsNameToken *last = first + length - 1;

  first->traits = entry & NEWS_WORD_TRAITS;
  first->phrase = news_token_end (last) - first->text;
  news_token_set_traits (first, first->traits, hash);

  guint size = first->features[NEWS_FEATURE_SIZE];
  for (NewsNameToken *token = first; token <= last; token++)
    {
      news_token_set_word_traits (token, entry);
      token->features[NEWS_FEATURE_SHAPE] =
          shape + (token > first) + ((token > first) & (token == last));
      token->features[NEWS_FEATURE_SIZE] = size;
      token->features[NEWS_FEATURE_PREFIX] = entry >> NEWS_WORD_COST_SHIFT >> 4;
      token->keys[1] = length > 1 ? hash : 0;
    }
}

/* Takes the words of least cost in sum; of two such cuts, that whose last word is longer. */
static void
cut (NewsNameToken *tokens, guint n)
{
  Lattice lattice;
  guint32 totals[MAX_WORD + WINDOW] = { 0 }, *total = totals + MAX_WORD;
  guint8 chosen[WINDOW];

  find_words (tokens, n, &lattice);
  for (int last = 0; last < (int) n; last++)
    {
      guint32 best = G_MAXUINT32;

      for (int more = lattice.longest[last] - 1; more >= 0; more--)
        {
          guint32 cost = lattice.costs[last][more];

          best = MIN (best,
                      (total[last - more - 1] + cost) << 4 | (15 - more) | -(guint32) (cost == 0));
        }
      total[last] = best >> 4;
      chosen[last] = 15 - best % 16;
    }
  for (int last = (int) n - 1; last >= 0; last -= chosen[last] + 1)
    if (folded (tokens + last) != 0)
      describe_word (tokens + last - chosen[last], chosen[last] + 1,
                     lattice.entries[chosen[last]][last], lattice.hashes[chosen[last]][last]);
}

static void
read_run (NewsNameToken *token)
{
  const char *end = token->text;
  gboolean digits = TRUE;

  for (; end - token->text < MAX_RUN_SIZE; end = g_utf8_next_char (end))
    {
      gunichar character = g_utf8_get_char (end);

      if (news_fold_entry_class (news_fold_entry (character)) != NEWS_CHAR_WORD)
        break;
      digits &= g_unichar_isdigit (character);
    }
  token->phrase = token->length = end - token->text;
  token->features[NEWS_FEATURE_SHAPE] = digits ? NUMBER : LETTERS;
  if (digits)
    return;
  token->keys[0] = news_name_hash (0, token->text, token->length);
  token->traits = (news_word_traits (token->keys[0]) & (NEWS_WORD_ORGANISATION | NEWS_WORD_COMMON))
                  | news_word_traits (news_name_hash (NEWS_CODE_HASH, token->text, token->length));
  news_token_set_traits (token, token->traits, 0);
}

/* Wide and narrow forms are alike, and so are all the dots that join the parts of a name. */
static gunichar
plain_mark (gunichar mark)
{
  if (mark == 0x2022 || mark == 0x2027 || mark == 0x30fb)
    return 0xb7;
  return mark > 0xff00 && mark < 0xff5f                                   ? mark - 0xfee0
         : mark == 0x3000 || mark == 0xa0 || mark == '\t' || mark == '\r' ? ' '
                                                                          : mark;
}

void
news_chinese_tokens (const char *text, GArray *tokens)
{
  NewsNameToken *first = news_tokens_begin (tokens, text), *end = first;
  const char *at = text;

  while (*at != '\0')
    {
      NewsCharacter character = news_character_at (at);
      gunichar mark = 0;

      *end = (NewsNameToken){ at, .features = { MARK }, .length = character.after - at };
      at = character.after;
      if (character.class == NEWS_CHAR_HAN)
        {
          end->keys[1] = character.expansion == NULL ? character.folded : character.written;
          end->keys[0] = news_name_hash_step (0, folded (end));
        }
      else if (character.class == NEWS_CHAR_WORD)
        {
          read_run (end);
          at = news_token_end (end);
        }
      else
        end->keys[0] = news_name_hash_step (NEWS_CODE_HASH, mark = plain_mark (character.written));
      if ((mark != ' ' && mark != '\n') || end[-1].keys[0] != end->keys[0])
        end++;
    }
  news_tokens_finish (tokens, end, at);

  /* A window ends before a mark if it can, so as to split no word. */
  for (guint n; first < end; first += n)
    {
      n = MIN (end - first, WINDOW);
      while (n > WINDOW / 2 && folded (first + n) != 0)
        n--;
      cut (first, n);
    }
}

/* An unlisted name shows as letters, as a word such as 公司 or 村, or as characters in no word. */
static inline gboolean
suggests_name (const NewsNameToken *token)
{
  return (token->traits & NAME_TRAITS) || token->features[NEWS_FEATURE_LISTED] != 0
         || shape (token) == LETTERS
         || (shape (token) == ALONE && shape (token + 1) == ALONE
             && !(token->traits & NEWS_WORD_STOP));
}

static gboolean
ends_clause (const NewsNameToken *mark)
{
  gunichar plain = plain_mark (news_character_at (mark->text).written);

  return plain == ',' || plain == 0x3002 || plain == ';' || plain == '!' || plain == '?'
         || plain == '\n';
}

void
news_chinese_drop_plain_clauses (GArray *tokens)
{
  NewsNameToken *start = &g_array_index (tokens, NewsNameToken, NEWS_TOKEN_MARGIN), *kept = start;
  const NewsNameToken *end = start + tokens->len - 2 * NEWS_TOKEN_MARGIN;
  gboolean wanted = FALSE;

  for (NewsNameToken *token = start; token < end; token++)
    {
      wanted = wanted || suggests_name (token);
      if (token + 1 < end && (shape (token) != MARK || !ends_clause (token)))
        continue;
      if (wanted)
        {
          memmove (kept, start, (token + 1 - start) * sizeof *token);
          kept += token + 1 - start;
        }
      start = token + 1;
      wanted = FALSE;
    }
  news_tokens_finish (tokens, kept, end->text);
}
