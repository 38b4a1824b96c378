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

/* Until its stretch is cut, a character's token holds the folded character in place of a word. */
static inline gunichar
folded (const NewsNameToken *token)
{
  return token->keys[1];
}

/* The table is far larger than the processor's cache, so the text is gone over three times: to
 * fetch the words of two characters, to fetch those of three, and to cut it. */
static inline void
fetch_word (guint64 hash)
{
  __builtin_prefetch (
      &NEWS_NAME_TABLES->words[news_slot_home (hash, G_N_ELEMENTS (NEWS_NAME_TABLES->words))]);
}

static inline void
offer_words (NewsNameToken *tokens, guint length, guint start, Cut *cuts)
{
  gunichar index = folded (tokens + start) - NEWS_FIRST_HAN;
  guint32 word = index < NEWS_N_HAN ? NEWS_NAME_TABLES->characters[index] : 0;
  guint64 hash = tokens[start].keys[0];

  if (word <= NEWS_WORD_TRAITS)
    word |= (guint32) UNKNOWN_CHARACTER_COST << NEWS_WORD_COST_SHIFT;
  for (guint end = start + 1;; end++)
    {
      guint cost = cuts[start].cost + (word >> NEWS_WORD_COST_SHIFT);

      /* 毛主席 is listed as an alias but has no trait, and is read as a surname and a title. */
      gboolean is_word = end == start + 1 || (word & NEWS_WORD_TRAITS & ~NEWS_WORD_PREFIX);

      if (is_word && word > NEWS_WORD_TRAITS && cost < cuts[end].cost)
        cuts[end] = (Cut){ cost, end - start, word, hash };
      if (end > start + 1)
        news_tokens_mark_listed (tokens + start, tokens + end - 1, word);
      if (!(word & NEWS_WORD_PREFIX) || end == length || end == start + MAX_WORD)
        return;
      hash = news_name_hash_step (hash, folded (tokens + end));
      word = news_word_traits (hash);
    }
}

static void
describe_word (NewsNameToken *first, const Cut *cut)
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

/* Returns: the token after the stretch. */
static NewsNameToken *
cut_stretch (NewsNameToken *first)
{
  Cut cuts[MAX_STRETCH + 1];
  guint length = 0;

  cuts[0].cost = 0;
  while (length < MAX_STRETCH && folded (first + length) != 0)
    cuts[++length].cost = G_MAXUINT;
  for (guint i = 0; i < length; i++)
    offer_words (first, length, i, cuts);
  for (guint end = length; end > 0; end -= cuts[end].length)
    describe_word (first + end - cuts[end].length, &cuts[end]);
  return first + MAX (length, 1);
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
      gunichar character = (guchar) *at < 0x80 ? (gunichar) *at : g_utf8_get_char (at);
      guint32 entry = news_fold_entry (character);

      *end = (NewsNameToken){ at, .features = { MARK }, .length = g_utf8_next_char (at) - at };
      if (news_fold_entry_class (entry) == NEWS_CHAR_HAN)
        {
          end->keys[1] = character ^ (entry & NEWS_FOLD_EXPANDS ? 0 : entry & NEWS_FOLD_VALUE);
          end->keys[0] = news_name_hash_step (0, folded (end));
          fetch_word (news_name_hash_step (end[-1].keys[0], folded (end)));
        }
      else if (news_fold_entry_class (entry) == NEWS_CHAR_WORD)
        read_run (end);
      else
        end->keys[0] = news_name_hash_step (NEWS_CODE_HASH, character = plain_mark (character));
      at = news_token_end (end);
      end += (character != ' ' && character != '\n') || end[-1].keys[0] != end->keys[0];
    }
  news_tokens_finish (tokens, end, at);

  /* The test is no branch, since a branch would often be mispredicted. */
  for (const NewsNameToken *token = first; token < end; token++)
    {
      guint64 pair = news_name_hash_step (token->keys[0], folded (token + 1));
      const NewsSlot *words = NEWS_NAME_TABLES->words;
      guint64 goes_on = words[news_slot_home (pair, G_N_ELEMENTS (NEWS_NAME_TABLES->words))].value
                        & NEWS_WORD_PREFIX;

      fetch_word (goes_on * news_name_hash_step (pair, folded (token + 2)));
    }
  for (NewsNameToken *token = first; token < end;)
    token = cut_stretch (token);
}
