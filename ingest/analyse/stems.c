#include "ingest/analyse/stems.h"

#include "base/fold-entry.h"
#include "base/hash.h"

#define WORD_MAX 32 /* letters beyond these are ignored */

static inline gboolean
is_digit (gunichar character)
{
  return character - '0' < 10;
}

/* Crude, but it gives "vote", "votes", "voting" and "voted" one stem. */
static guint
stem (guchar *word, guint length)
{
  if (length > 3 && word[length - 1] == 's' && word[length - 2] != 's' && word[length - 2] != 'u'
      && word[length - 2] != 'i' && memcmp (word, "news", 4) != 0)
    length--;
  guint bare = length;
  if (length > 5 && memcmp (word + length - 3, "ing", 3) == 0)
    length -= 3;
  else if (length > 4 && word[length - 1] == 'd' && word[length - 2] == 'e'
           && word[length - 3] != 'e')
    length -= 2;
  else if (length > 4 && word[length - 1] == 'e')
    return word[length - 2] == 'i' ? (word[length - 2] = 'y', length - 1) : length - 1;
  if (length == bare)
    return length;

  guchar last = word[length - 1];
  if (last == word[length - 2] && !strchr ("lsf", last))
    return length - 1;
  if (last == 'i')
    word[length - 1] = 'y';
  else if (length == 3 && strchr ("aiou", word[1]) && !strchr ("wxy", last))
    word[length++] = 'e';
  return length;
}

static inline guint32
hash_letters (const guchar *letters, guint length)
{
  return news_hash_join (news_hash_fnv (letters, length), length);
}

/* The endings of "Obama's" and "don't" belong to no token. */
static const char *
skip_clitic (const char *at)
{
  const char *rest = *at == '\''                                   ? at + 1
                     : *at == '\xe2' && g_str_has_prefix (at, "’") ? at + 3
                                                                   : NULL;
  if (rest == NULL || !g_ascii_isalpha (rest[0]))
    return at;
  guint length = g_ascii_isalpha (rest[1]) ? 2 : 1;
  return g_ascii_isalpha (rest[length]) ? at : rest + length;
}

static const char *
scan_word (const char *at, NewsStem *token)
{
  guchar word[WORD_MAX + 1];
  guint length = 0;
  token->is_capital = (guchar) *at < 0x80 ? *at <= 'Z' : g_unichar_isupper (g_utf8_get_char (at));
  for (;;)
    {
      gunichar letter = (guchar) *at | 0x20;
      if (letter - 'a' < 26)
        at++;
      else if ((guchar) *at < 0x80)
        break;
      else
        {
          NewsCharacter character = news_character_at (at);
          if (character.folded != 0
              && (character.class != NEWS_CHAR_WORD || is_digit (character.folded)))
            break;
          at = character.after;
          letter = character.folded < 0x80 ? character.folded : character.folded | 0x80;
        }
      word[length] = letter;
      length += letter != 0 && length < WORD_MAX;
    }
  token->kind = NEWS_STEM_WORD;
  token->letters = length;
  token->hash = hash_letters (word, stem (word, length));
  return skip_clitic (at);
}

static guint
count_digits (const char *at)
{
  guint count = 0;
  for (NewsCharacter next; *at != '\0' && is_digit ((next = news_character_at (at)).folded);
       at = next.after)
    count++;
  return count;
}

/* "1,200" is "1200", and "4.6" is one number. */
static const char *
scan_number (const char *at, NewsStem *token)
{
  guchar digits[WORD_MAX + 1];
  guint length = 0;
  while (*at != '\0')
    {
      NewsCharacter character = news_character_at (at);
      if (is_digit (character.folded)
          || (character.folded == '.' && count_digits (character.after) > 0))
        {
          digits[length] = character.folded;
          length += length < WORD_MAX;
        }
      else if (character.folded != ',' || count_digits (character.after) != 3)
        break;
      at = character.after;
    }
  token->kind = NEWS_STEM_NUMBER;
  token->letters = length;
  token->hash = hash_letters (digits, length);
  return at;
}

guint
news_stems_scan (const char *text, NewsStem *tokens, guint capacity)
{
  const char *start = text;
  guint count = 0;
  gboolean after_break = TRUE;
  while (text != NULL && *text != '\0' && count < capacity)
    {
      if (*text == ' ')
        {
          text++;
          continue;
        }
      NewsCharacter character = news_character_at (text);
      if (character.class == NEWS_CHAR_GAP || character.folded == 0)
        {
          after_break |= *text != '-';
          text = character.after;
          continue;
        }

      NewsStem *token = &tokens[count++];
      *token = (NewsStem){
        .start = text - start, .kind = NEWS_STEM_HAN, .letters = 1, .after_break = after_break
      };
      after_break = FALSE;
      if (character.class != NEWS_CHAR_WORD)
        {
          token->hash = news_hash_join (0, character.folded);
          text = character.after;
        }
      else
        text = is_digit (character.folded) ? scan_number (text, token) : scan_word (text, token);
    }
  return count;
}
