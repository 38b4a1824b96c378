/* The tables that scripts/build/fold-table.c writes: one entry for each character, in shared
 * blocks.
 *
 * An entry's low bits are the character XOR its folded form, or, with NEWS_FOLD_EXPANDS, the place
 * of a UTF-8 string in news_fold_expansions. The string at 0 is empty. */
#pragma once

#include <glib.h>

typedef enum
{
  NEWS_CHAR_GAP,      /* spaces, punctuation and symbols */
  NEWS_CHAR_WORD,     /* letters and digits */
  NEWS_CHAR_UNSPACED, /* letters of kana, Hangul, Thai and others that run words together */
  NEWS_CHAR_HAN,
} NewsCharClass;

#define NEWS_FOLD_LIMIT 0x32400 /* there are no letters beyond */
#define NEWS_FOLD_BLOCK 128
#define NEWS_FOLD_VALUE 0x1fffff
#define NEWS_FOLD_EXPANDS 0x200000
#define NEWS_FOLD_CLASS_SHIFT 22

extern const guint16 news_fold_blocks[];
extern const guint32 news_fold_entries[];
extern const guchar news_fold_expansions[];

static inline guint32
news_fold_entry (gunichar character)
{
  if (character >= NEWS_FOLD_LIMIT)
    return 0;
  return news_fold_entries[news_fold_blocks[character / NEWS_FOLD_BLOCK] * NEWS_FOLD_BLOCK
                           + character % NEWS_FOLD_BLOCK];
}

static inline NewsCharClass
news_fold_entry_class (guint32 entry)
{
  return entry >> NEWS_FOLD_CLASS_SHIFT;
}

/* What a character that does not fold to exactly one becomes ("ss" for ß), else NULL. */
static inline const char *
news_fold_entry_expansion (guint32 entry)
{
  return entry & NEWS_FOLD_EXPANDS ? (const char *) news_fold_expansions + (entry & NEWS_FOLD_VALUE)
                                   : NULL;
}

/* One character of a text. */
typedef struct
{
  gunichar written;
  gunichar folded; /* the first of an expansion; 0 for an accent */
  NewsCharClass class;
  const char *expansion;
  const char *after;
} NewsCharacter;

/* Every scanner calls this for each character, so ASCII and Chinese are decoded in line. */
static inline __attribute__ ((always_inline)) NewsCharacter
news_character_at (const char *at)
{
  const guchar *bytes = (const guchar *) at;
  NewsCharacter character = { bytes[0], .after = at + 1 };

  if ((bytes[0] & 0xf0) == 0xe0)
    {
      character.written = (bytes[0] & 0xfU) << 12 | (bytes[1] & 0x3fU) << 6 | (bytes[2] & 0x3fU);
      character.after = at + 3;
    }
  else if (bytes[0] >= 0x80)
    {
      character.written = g_utf8_get_char (at);
      character.after = g_utf8_next_char (at);
    }

  guint32 entry = news_fold_entry (character.written);
  character.class = news_fold_entry_class (entry);
  character.expansion = news_fold_entry_expansion (entry);
  character.folded = G_UNLIKELY (character.expansion != NULL)
                         ? g_utf8_get_char (character.expansion)
                         : character.written ^ (entry & NEWS_FOLD_VALUE);
  return character;
}
