#include "render/template.h"

#include "base/extra.h"
#include "render/csv.h"
#include "render/table.h"

#define CSV_CELL "(\"[^\"]*\"|\\{[^{}\"]+\\}|[\\w.-]*)"

/* @is_quoted: the field stands between double quotes. */
typedef void (*Quote) (GString *out, const json_t *value, gboolean is_quoted);

gboolean
news_template_check_field (const char *name, GError **error)
{
  return news_column_check (name, "link", error);
}

char *
news_template_plain (const json_t *value)
{
  return g_string_free (news_json_append_plain (g_string_new (NULL), value, ", "), FALSE);
}

static void
quote_json (GString *out, const json_t *value, gboolean is_quoted)
{
  g_autofree char *plain = news_template_plain (value);
  g_autoptr (json_t) string = json_string (plain);
  g_autofree char *json = json_dumps (is_quoted ? string : value ?: json_null (), JSON_ENCODE_ANY);
  g_string_append_len (out, json + is_quoted, strlen (json) - 2 * is_quoted);
}

/* Whether @text would begin an address with a scheme that may run code. Browsers pass over tabs
 * and line breaks in an address, and spaces and control characters before it. */
static gboolean
has_unsafe_scheme (const char *text)
{
  return g_regex_match_simple (
      "^[\\x01-\\x20]*+(?!(https?|ftps?|mailto):)[a-z][a-z\\d+.\\t\\r\\n-]*:", text,
      G_REGEX_CASELESS, 0);
}

/* Whether a value after @out begins a link's address, in markup or Markdown. */
static gboolean
begins_address (const GString *out)
{
  const gsize enough = 64;
  return g_regex_match_simple ("((href|src|action|data|poster)\\s*=\\s*[\"']?|]\\(<?|<link>)\\s*$",
                               out->str + out->len - MIN (out->len, enough),
                               G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* In an attribute with no quotes, a space would begin another attribute. */
static void
quote_markup (GString *out, const json_t *value, gboolean is_quoted G_GNUC_UNUSED)
{
  g_autofree char *plain = news_template_plain (value);
  g_autofree char *escaped = g_markup_escape_text (plain, -1);
  gboolean is_bare =
      g_regex_match_simple ("<\\w([^<>\"']|\"[^\"]*+\"|'[^']*+')*+$", out->str, G_REGEX_RAW, 0);
  for (const char *at = escaped; *at != '\0'; at++)
    if (is_bare && g_ascii_isspace (*at))
      g_string_append_printf (out, "&#%d;", *at);
    else
      g_string_append_c (out, *at);
}

/* Returns: (transfer full): @value, so that a spreadsheet does not run it if it begins a cell. */
static GString *
cell_text (const GString *out, const json_t *value)
{
  GString *text = news_json_append_plain (g_string_new (NULL), value, ", ");
  gsize end = out->len;
  while (end > 0 && out->str[end - 1] == ' ')
    end--;
  gboolean begins_cell = end == 0 || strchr ("\n\t,;|\"", out->str[end - 1]) != NULL;
  return begins_cell && news_text_is_formula (text->str) ? g_string_prepend_c (text, '\'') : text;
}

static void
quote_nothing (GString *out, const json_t *value, gboolean is_quoted G_GNUC_UNUSED)
{
  news_json_append_plain (out, value, ", ");
}

/* Cells with spaces between them are also a way to write prose, so they are not put in quotes. But
 * a spreadsheet then parts a value at its own separators, and each piece must be inert. */
static void
quote_loose_cells (GString *out, const json_t *value, gboolean is_quoted G_GNUC_UNUSED)
{
  g_autofree char *plain = news_template_plain (value);
  for (const char *at = plain; *at != '\0';)
    {
      gsize length = strcspn (at, "\n\t,;|\"");
      length += at[length] != '\0';
      g_autoptr (json_t) piece = json_stringn (at, length);
      g_autoptr (GString) text = cell_text (out, piece);
      g_string_append (out, text->str);
      at += length;
    }
}

static void
quote_tsv (GString *out, const json_t *value, gboolean is_quoted G_GNUC_UNUSED)
{
  g_autoptr (GString) text = cell_text (out, value);
  g_string_append (out, g_strdelimit (text->str, "\t\r\n", ' '));
}

static void
quote_csv (GString *out, const json_t *value, gboolean is_quoted)
{
  g_autoptr (GString) text = cell_text (out, value);
  const char *mark = !is_quoted && strpbrk (text->str, ",;\"\r\n") != NULL ? "\"" : "";
  g_string_replace (text, "\"", "\"\"", 0);
  g_string_append_printf (out, "%s%s%s", mark, text->str, mark);
}

/* First match wins. */
static Quote
quote_for (const char *template)
{
  static const struct
  {
    const char *look;
    Quote quote;
  } forms[] = {
    { "^\\s*(\\\\?[\\[{]\\s*)+\"", quote_json },
    { "^\\s*<[A-Za-z]", quote_markup },
    { "\\}((?!\\\\n).)*(\\t|\\\\t)((?!\\\\n).)*\\{", quote_tsv },
    { "^" CSV_CELL "([,;]" CSV_CELL ")+(\\\\n)?$", quote_csv },
    { "</[A-Za-z]\\w*>|<[A-Za-z]\\w*(\\s+[\\w-]+=[^<>]*|\\s*/)>|<br>", quote_markup },
    { "\\}\"? *[,;|] *\"?\\{", quote_loose_cells },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    if (g_regex_match_simple (forms[i].look, template, 0, 0))
      return forms[i].quote;
  return quote_nothing;
}

/* One pass, so braces in a story stay as they are. Braces around anything but a word are text, as
 * in a template of JSON. */
gboolean
news_template_expand (const char *template, const json_t *values, GString *out, GError **error)
{
  Quote quote = quote_for (template);
  gboolean is_quoted = FALSE;
  for (const char *next = template; *next != '\0'; next++)
    {
      gsize length = 0;
      while (*next == '{' && (g_ascii_isalpha (next[1 + length]) || next[1 + length] == '_'))
        length++;
      if (length > 0 && news_extra_is_key (next + 1))
        length = strcspn (next + 1, "{}\"");
      if (length > 0 && next[1 + length] == '}')
        {
          g_autofree char *name = g_ascii_strdown (next + 1, (gssize) length);
          if (news_extra_is_key (name))
            news_text_replace (&name, news_extra_key (name));
          if (!news_template_check_field (name, error))
            return FALSE;
          const json_t *value = json_object_get (values, name);
          g_autofree char *plain = news_template_plain (value);
          gboolean is_address = g_str_equal (name, "url") || begins_address (out);
          quote (out, is_address && has_unsafe_scheme (plain) ? NULL : value, is_quoted);
          next += length + 1;
        }
      else if (*next == '\\' && next[1] != '\0' && strchr ("nt{\\", next[1]) != NULL)
        {
          next++;
          g_string_append_c (out, *next == 'n' ? '\n' : *next == 't' ? '\t' : *next);
        }
      else
        {
          is_quoted ^= *next == '"' && (next == template || next[-1] != '\\');
          g_string_append_c (out, *next);
        }
    }
  return TRUE;
}
