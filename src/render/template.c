#include "render/template.h"

#include "render/report-text.h"

#define CSV_CELL "(\"[^\"]*\"|\\{\\w+\\}|[\\w.-]*)"

/* @is_quoted: the field stands between double quotes. */
typedef void (*Quote) (GString *out, const json_t *value, gboolean is_quoted);

static const char *const field_names[] = {
  "id",       "ref",   "type",      "title",    "date",  "time",   "language",
  "source",   "url",   "byline",    "category", "stars", "people", "places",
  "abstract", "event", "connector", "path",     "link",  "body",   NULL,
};

gboolean
news_template_check_field (const char *name, GError **error)
{
  if (g_strv_contains (field_names, name))
    return TRUE;
  g_autofree char *all = g_strjoinv (", ", (char **) field_names);
  return news_fail (error, NEWS_ERROR_USAGE, "There is no field \"%s\"; the fields are %s", name,
                    all);
}

/* A list has commas between its values, and a place has slashes between its levels. */
static GString *
append_value (GString *out, const json_t *value, const char *separator)
{
  if (json_is_string (value))
    g_string_append (out, json_string_value (value));
  else if (json_is_integer (value))
    g_string_append_printf (out, "%" JSON_INTEGER_FORMAT, json_integer_value (value));
  for (gsize i = 0; i < json_array_size (value); i++)
    append_value (g_string_append (out, i > 0 ? separator : ""), json_array_get (value, i), "/");
  return out;
}

char *
news_template_plain (const json_t *value)
{
  return g_string_free (append_value (g_string_new (NULL), value, ", "), FALSE);
}

static void
quote_nothing (GString *out, const json_t *value, gboolean is_quoted G_GNUC_UNUSED)
{
  append_value (out, value, ", ");
}

static void
quote_json (GString *out, const json_t *value, gboolean is_quoted)
{
  g_autofree char *plain = news_template_plain (value);
  g_autoptr (json_t) string = json_string (plain);
  g_autofree char *json = json_dumps (is_quoted ? string : value ?: json_null (), JSON_ENCODE_ANY);
  g_string_append_len (out, json + is_quoted, strlen (json) - 2 * is_quoted);
}

static void
quote_markup (GString *out, const json_t *value, gboolean is_quoted G_GNUC_UNUSED)
{
  g_autofree char *plain = news_template_plain (value);
  g_autofree char *escaped = g_markup_escape_text (plain, -1);
  g_string_append (out, escaped);
}

/* Returns: (transfer full): @value, so that a spreadsheet does not run it if it begins a cell. */
static GString *
cell_text (const GString *out, const json_t *value)
{
  GString *text = append_value (g_string_new (NULL), value, ", ");
  gboolean begins_cell = out->len == 0 || strchr ("\n\t,;\"", out->str[out->len - 1]) != NULL;
  return begins_cell && news_text_is_formula (text->str) ? g_string_prepend_c (text, '\'') : text;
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
      if (length > 0 && next[1 + length] == '}')
        {
          g_autofree char *name = g_ascii_strdown (next + 1, length);
          if (!news_template_check_field (name, error))
            return FALSE;
          quote (out, json_object_get (values, name), is_quoted);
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
