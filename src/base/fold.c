/* Folding looks at one character at a time, so a part of a text folds to a part of the folded text.
 * Each costs two table reads. */
#include "base/fold.h"

#include "base/fold-entry.h"

char *
news_fold (const char *text)
{
  GString *folded = g_string_sized_new (strlen (text));

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar character = (guchar) *text < 0x80 ? (gunichar) *text : g_utf8_get_char (text);
      guint32 entry = news_fold_entry (character);

      if (entry & NEWS_FOLD_EXPANDS)
        g_string_append (folded, news_fold_entry_expansion (entry));
      else if ((character ^= entry & NEWS_FOLD_VALUE) < 0x80)
        g_string_append_c (folded, character);
      else
        g_string_append_unichar (folded, character);
    }
  return g_string_free (folded, FALSE);
}

gunichar
news_fold_char (gunichar character)
{
  guint32 entry = news_fold_entry (character);

  if (entry & NEWS_FOLD_EXPANDS)
    return g_utf8_get_char (news_fold_entry_expansion (entry));
  return character ^ (entry & NEWS_FOLD_VALUE);
}

gboolean
news_is_han (gunichar character)
{
  return news_fold_entry_class (news_fold_entry (character)) == NEWS_CHAR_HAN;
}
