/* Writes the tables behind base/fold.c from the data of ICU and OpenCC, so that no program has to
 * load either to fold text.
 * Usage: fold-table OUTPUT */
#include "base/fold-entry.h"

#include <opencc.h>
#include <stdio.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/uscript.h>
#include <unicode/ustring.h>
#include <unicode/utrans.h>

#define MAX_UNITS 64

typedef struct
{
  UChar units[MAX_UNITS];
  int length;
} Text;

/* Pairs that people use for each other and Unicode keeps apart: the second stands for both. */
static const char variants[] = "’'‘'ʼ'ʻ'“\"”\"‐-•·・·‧·ıi"
                               "著着麽么衞卫妳你祕秘擡抬敍叙枱台衹只痺痹糭粽馀余";

static UErrorCode status;
static UTransliterator *to_ascii;
static UTransliterator *to_simplified;
static opencc_t opencc;

static UScriptCode
script_of (UChar32 character)
{
  return uscript_getScript (character, &status);
}

static void
append (Text *text, UChar32 character)
{
  U16_APPEND_UNSAFE (text->units, text->length, character);
}

static Text
normalised (const UNormalizer2 *form, Text text)
{
  Text result;

  result.length =
      unorm2_normalize (form, text.units, text.length, result.units, MAX_UNITS, &status);
  return result;
}

static UTransliterator *
open_rules (const char *name)
{
  UChar id[MAX_UNITS];

  return utrans_openU (u_uastrcpy (id, name), -1, UTRANS_FORWARD, NULL, 0, NULL, &status);
}

static void
transliterate (const UTransliterator *rules, Text *text)
{
  int limit = text->length;

  utrans_transUChars (rules, text->units, &text->length, MAX_UNITS, 0, &limit, &status);
}

/* Each of the two knows characters that the other lacks, such as 滙 and 諮. */
static void
simplify (Text *text)
{
  char before[3 * MAX_UNITS], after[3 * MAX_UNITS];

  u_strToUTF8 (before, sizeof before, NULL, text->units, text->length, &status);
  size_t size = opencc_convert_utf8_to_buffer (opencc, before, strlen (before), after);
  u_strFromUTF8 (text->units, MAX_UNITS, &text->length, after, (int) size, &status);
  transliterate (to_simplified, text);
}

/* The vowel signs of Indic scripts and the voicing marks of kana are spelling, not accents. */
static gboolean
is_accent (UChar32 character)
{
  UScriptCode script = script_of (character);

  return u_charType (character) == U_NON_SPACING_MARK && character != 0x3099 && character != 0x309a
         && (script == USCRIPT_INHERITED || script == USCRIPT_HEBREW || script == USCRIPT_ARABIC);
}

static Text
without_accents (Text text)
{
  Text parts = normalised (unorm2_getNFDInstance (&status), text);
  Text bare = { 0 };

  for (int i = 0; i < parts.length;)
    {
      UChar32 part;

      U16_NEXT_UNSAFE (parts.units, i, part);
      if (!is_accent (part))
        append (&bare, part);
    }
  return normalised (unorm2_getNFCInstance (&status), bare);
}

static UChar32
usual_variant (UChar32 character)
{
  for (const char *pair = variants; *pair != '\0'; pair = g_utf8_offset_to_pointer (pair, 2))
    if (g_utf8_get_char (pair) == (gunichar) character)
      return g_utf8_get_char (g_utf8_next_char (pair));
  return character;
}

static Text
fold (UChar32 character)
{
  Text plain = { 0 };

  append (&plain, usual_variant (character));
  Text text = without_accents (normalised (unorm2_getNFKCCasefoldInstance (&status), plain));

  /* "Acme™" must not become "acmetm". */
  if (u_charType (character) == U_OTHER_SYMBOL && u_countChar32 (text.units, text.length) > 1)
    return plain;
  if (script_of (character) == USCRIPT_LATIN)
    transliterate (to_ascii, &text);
  else if (script_of (character) == USCRIPT_HAN)
    simplify (&text);
  return normalised (unorm2_getNFKCCasefoldInstance (&status), text);
}

static NewsCharClass
class_of (UChar32 character)
{
  if (!(U_GET_GC_MASK (character) & (U_GC_L_MASK | U_GC_N_MASK | U_GC_M_MASK)))
    return NEWS_CHAR_GAP;
  if (script_of (character) == USCRIPT_HAN)
    return NEWS_CHAR_HAN;
  if (uscript_breaksBetweenLetters (script_of (character))
      || script_of (character) == USCRIPT_HANGUL || character == 0x30fc)
    return NEWS_CHAR_UNSPACED;
  return NEWS_CHAR_WORD;
}

/* What a character folds to may itself be a variant: ŉ gives ʼn. */
static Text
fold_fully (UChar32 character)
{
  Text once = fold (character), twice = { 0 };

  for (int i = 0; i < once.length;)
    {
      U16_NEXT_UNSAFE (once.units, i, character);
      Text part = fold (character);
      u_memcpy (twice.units + twice.length, part.units, part.length);
      twice.length += part.length;
    }
  return twice;
}

static guint32
entry_of (UChar32 character, GString *expansions)
{
  Text text = { 0 };
  char utf8[3 * MAX_UNITS];

  if (character == 0 || U_IS_SURROGATE (character))
    return 0;

  text = fold_fully (character);
  u_strToUTF8 (utf8, sizeof utf8, NULL, text.units, text.length, &status);
  if (g_utf8_strlen (utf8, -1) == 1)
    {
      UChar32 folded = g_utf8_get_char (utf8);
      return class_of (folded) << NEWS_FOLD_CLASS_SHIFT | (folded ^ character);
    }

  guint32 offset = utf8[0] == '\0' ? 0 : expansions->len;
  if (offset > 0)
    g_string_append_len (expansions, utf8, strlen (utf8) + 1);

  /* Fractions and list numbers are no part of the word beside them: "3½", "⑴". */
  NewsCharClass class =
      u_charType (character) == U_OTHER_NUMBER ? NEWS_CHAR_GAP : class_of (character);
  return class << NEWS_FOLD_CLASS_SHIFT | NEWS_FOLD_EXPANDS | offset;
}

/* Gives the number of an equal block in @blocks, adding one if need be. */
static guint
share_block (GArray *blocks, const guint32 *block)
{
  guint at = 0;

  while (at < blocks->len
         && memcmp (&g_array_index (blocks, guint32, at), block, NEWS_FOLD_BLOCK * sizeof *block)
                != 0)
    at += NEWS_FOLD_BLOCK;
  if (at == blocks->len)
    g_array_append_vals (blocks, block, NEWS_FOLD_BLOCK);
  return at / NEWS_FOLD_BLOCK;
}

static void
write_tables (GString *out)
{
  g_autoptr (GArray) blocks = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GString) expansions = g_string_new_len ("", 1);

  g_string_append (out, "#include \"base/fold-entry.h\"\nconst guint16 news_fold_blocks[] = {\n");
  for (UChar32 first = 0; first < NEWS_FOLD_LIMIT; first += NEWS_FOLD_BLOCK)
    {
      guint32 block[NEWS_FOLD_BLOCK];

      for (int i = 0; i < NEWS_FOLD_BLOCK; i++)
        block[i] = entry_of (first + i, expansions);
      g_string_append_printf (out, "%u,\n", share_block (blocks, block));
    }
  g_string_append (out, "};\nconst guint32 news_fold_entries[] = {\n");
  for (guint i = 0; i < blocks->len; i++)
    g_string_append_printf (out, "%u,\n", g_array_index (blocks, guint32, i));
  g_string_append (out, "};\nconst guchar news_fold_expansions[] = {\n");
  for (gsize i = 0; i < expansions->len; i++)
    g_string_append_printf (out, "%u,\n", (guchar) expansions->str[i]);
  g_string_append (out, "};\n");
}

int
main (int argc, char **argv)
{
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (GError) error = NULL;

  g_return_val_if_fail (argc == 2, 2);

  opencc = opencc_open (OPENCC_DEFAULT_CONFIG_TRAD_TO_SIMP);
  if ((gintptr) opencc == -1)
    {
      fprintf (stderr, "fold-table: %s\n", opencc_error ());
      return 1;
    }

  to_ascii = open_rules ("Latin-ASCII");
  to_simplified = open_rules ("Hant-Hans");
  write_tables (out);
  utrans_close (to_ascii);
  utrans_close (to_simplified);
  opencc_close (opencc);

  if (U_SUCCESS (status) && g_file_set_contents (argv[1], out->str, out->len, &error))
    return 0;
  fprintf (stderr, "fold-table: %s\n", error != NULL ? error->message : u_errorName (status));
  return 1;
}
