/* Chinese text as characters; a run of letters or digits is one token. Each stretch of characters
 * is cut into its likeliest listed words. The cut binds nothing: it only tells the tagger which
 * word a character may be part of. */
#include "ingest/analyse/names/tokens.h"

#define MAX_STRETCH 64
#define MAX_WORD 14
#define MAX_RUN_SIZE 100
#define UNKNOWN_CHARACTER_COST 150

typedef enum
{
  MARK = 1,
  NUMBER,
  LETTERS,
  ALONE,
  IN_WORD, /* plus 3 * (2, 3 or more characters), plus the first, an inner or the last one */
} Shape;

/* The cheapest cut of the characters before a position, by its last word. */
typedef struct
{
  guint cost;
  guint length;
  guint32 word;
  guint64 hash;
} Cut;

typedef struct
{
  NewsToken *tokens;
  guint length;
  gunichar folded[MAX_STRETCH];
  Cut cuts[MAX_STRETCH + 1];
} Stretch;

/* The table is far larger than the processor's cache. */
static inline void
fetch_word (guint64 hash)
{
  __builtin_prefetch (
      &NEWS_NAME_TABLES->words[news_slot_home (hash, G_N_ELEMENTS (NEWS_NAME_TABLES->words))]);
}

static inline void
offer_words (Stretch *stretch, guint start)
{
  gunichar index = stretch->folded[start] - NEWS_FIRST_HAN;
  guint32 word = index < NEWS_N_HAN ? NEWS_NAME_TABLES->characters[index] : 0;
  guint64 hash = stretch->tokens[start].keys[0];

  if (word <= NEWS_WORD_TRAITS)
    word |= (guint32) UNKNOWN_CHARACTER_COST << NEWS_WORD_COST_SHIFT;
  for (guint end = start + 1;; end++)
    {
      guint cost = stretch->cuts[start].cost + (word >> NEWS_WORD_COST_SHIFT);

      if (word > NEWS_WORD_TRAITS && cost < stretch->cuts[end].cost)
        stretch->cuts[end] = (Cut){ cost, end - start, word, hash };
      if (end > start + 1)
        news_tokens_mark_listed (stretch->tokens + start, stretch->tokens + end - 1, word);
      if (!(word & NEWS_WORD_PREFIX) || end == stretch->length || end == start + MAX_WORD)
        return;
      hash = news_name_hash_step (hash, stretch->folded[end]);
      word = news_word_traits (hash);
    }
}

static void
describe_word (NewsToken *first, const Cut *cut)
{
  first->traits = cut->word & NEWS_WORD_TRAITS;
  first->phrase = news_token_end (first + cut->length - 1) - first->text;
  for (guint i = 0; i < cut->length; i++)
    {
      guint position = i == 0 ? 0 : i + 1 < cut->length ? 1 : 2;

      first[i].features[NEWS_FEATURE_SHAPE] =
          cut->length == 1 ? ALONE : IN_WORD + 3 * MIN (cut->length - 2, 2) + position;
      first[i].features[NEWS_FEATURE_PREFIX] = cut->word >> NEWS_WORD_COST_SHIFT >> 4;
      first[i].keys[1] = cut->length > 1 ? cut->hash : 0;
      news_token_set_traits (first + i, first->traits, cut->hash);
    }
}

static void
cut_stretch (Stretch *stretch)
{
  stretch->cuts[0].cost = 0;
  for (guint i = 1; i <= stretch->length; i++)
    stretch->cuts[i].cost = G_MAXUINT;
  for (guint i = 0; i + 2 < stretch->length; i++)
    {
      guint64 pair = news_name_hash_step (stretch->tokens[i].keys[0], stretch->folded[i + 1]);

      if (news_word_traits (pair) & NEWS_WORD_PREFIX)
        fetch_word (news_name_hash_step (pair, stretch->folded[i + 2]));
    }
  for (guint i = 0; i < stretch->length; i++)
    offer_words (stretch, i);
  for (guint end = stretch->length; end > 0; end -= stretch->cuts[end].length)
    describe_word (stretch->tokens + end - stretch->cuts[end].length, &stretch->cuts[end]);
  stretch->length = 0;
}

static void
add_character (Stretch *stretch, NewsToken *token, gunichar folded)
{
  token->keys[0] = news_name_hash_step (0, folded);
  if (stretch->length == 0)
    stretch->tokens = token;
  else
    fetch_word (news_name_hash_step (token[-1].keys[0], folded));
  stretch->folded[stretch->length++] = folded;
}

static void
read_run (NewsToken *token)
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
  NewsToken *token = news_tokens_begin (tokens, text);
  const char *at = text;
  Stretch stretch;

  stretch.length = 0;
  while (*at != '\0')
    {
      gunichar character = (guchar) *at < 0x80 ? (gunichar) *at : g_utf8_get_char (at);
      guint32 entry = news_fold_entry (character);
      NewsCharClass class = news_fold_entry_class (entry);

      if (stretch.length == MAX_STRETCH || (stretch.length > 0 && class != NEWS_CHAR_HAN))
        cut_stretch (&stretch);
      *token = (NewsToken){ at, .features = { MARK }, .length = g_utf8_next_char (at) - at };
      if (class == NEWS_CHAR_HAN)
        add_character (&stretch, token,
                       entry & NEWS_FOLD_EXPANDS ? character
                                                 : character ^ (entry & NEWS_FOLD_VALUE));
      else if (class == NEWS_CHAR_WORD)
        read_run (token);
      else
        token->keys[0] = news_name_hash_step (NEWS_CODE_HASH, character = plain_mark (character));
      at = news_token_end (token);
      token += (character != ' ' && character != '\n') || token[-1].keys[0] != token->keys[0];
    }
  cut_stretch (&stretch);
  news_tokens_finish (tokens, token, at);
}
