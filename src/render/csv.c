#include "render/csv.h"

#include <string.h>

static const char *
skip_spaces (const char *text)
{
  while (g_unichar_isspace (g_utf8_get_char (text)))
    text = g_utf8_next_char (text);
  return text;
}

/* Also in the full-width forms, which East Asian spreadsheets take as the plain ones. */
gboolean
news_text_is_formula (const char *text)
{
  text = skip_spaces (text);
  return *text != '\0' && g_utf8_strchr ("=+-@＝＋－＠", -1, g_utf8_get_char (text)) != NULL;
}

static gboolean
consists_of (const char *text, const char *characters)
{
  return text[strspn (text, characters)] == '\0' && strpbrk (text, "0123456789") != NULL;
}

static gboolean
needs_apostrophe (const char *text)
{
  return news_text_is_formula (text) || consists_of (skip_spaces (text), "0123456789.,:/-%eE ");
}

static void
append_field (GString *out, const char *text, gboolean is_guarded)
{
  /* Where the list separator is a semicolon, what follows one would begin a cell. */
  if (!is_guarded && strpbrk (text, ",;\"\t\r\n") == NULL)
    {
      g_string_append (out, text);
      return;
    }
  g_string_append (out, is_guarded ? "\"'" : "\"");
  for (const char *mark; (mark = strpbrk (text, "\";")) != NULL; text = mark + 1)
    {
      g_string_append_len (out, text, mark + 1 - text);
      if (*mark == '"')
        g_string_append_c (out, '"');
      else if (news_text_is_formula (mark + 1))
        g_string_append_c (out, '\'');
    }
  g_string_append_c (g_string_append (out, text), '"');
}

void
news_csv_append_name (GString *out, const char *text)
{
  append_field (out, text, needs_apostrophe (text));
}

void
news_csv_append_value (GString *out, const char *text)
{
  gboolean is_negative_number = *text == '-' && consists_of (text + 1, "0123456789.");
  append_field (out, text, !is_negative_number && news_text_is_formula (text));
}
