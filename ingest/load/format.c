#include "ingest/load/format.h"

#include "base/text.h"
#include "ingest/read/table/csv.h"
#include "ingest/worker/protocol.h"

#include <xxhash.h>

#define wrong(error, ...) news_fail (error, NEWS_ERROR_USAGE, __VA_ARGS__)

typedef struct
{
  NewsFormat *format;
  NewsSettings *settings;
  char *folder;
  const char *section;
} Reading;

static void
code_clear (gpointer data)
{
  NewsCode *code = data;
  g_free (code->code);
  g_free (code->value);
}

void
news_format_free (NewsFormat *format)
{
  NewsLayout *layout = &format->layout;
  for (NewsField field = 0; field < NEWS_N_FIELDS; field++)
    g_strfreev (layout->columns[field]);
  g_free (layout->charset);
  g_free (layout->null);
  g_free (layout->date_order);
  g_free (layout->date_format);
  g_clear_pointer (&layout->zone, g_time_zone_unref);
  g_free (format->source);
  g_free (format->query);
  g_array_unref (format->codes);
  news_record_free (format->defaults);
  g_free (format);
}

static GBytes *
read_file (NewsFormat *format, const char *path, GError **error)
{
  GBytes *bytes = news_map_path (path, error);
  if (bytes != NULL)
    format->digest = XXH3_64bits_withSeed (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes),
                                           format->digest);
  return bytes;
}

static gboolean
is_one_of (const char *word, const char *words)
{
  g_auto (GStrv) list = g_strsplit (words, "|", -1);
  g_autofree char *plain = g_strdelimit (g_ascii_strdown (word, -1), "_ ", '-');
  return g_strv_contains ((const char *const *) list, plain);
}

static gboolean
find_field (const char *key, NewsField *field, GError **error)
{
  *field = is_one_of (key, "key|主键") ? NEWS_FIELD_ID : news_field_find (key);
  g_autofree char *names = news_field_names (NEWS_CORRECTABLE);
  return *field != NEWS_FIELD_NONE
         || wrong (error, "there is no such field; the fields are key, %s", names);
}

/* [columns] */

static gboolean
set_columns (Reading *reading, const char *key, const char *value, GError **error)
{
  NewsField field;
  if (!find_field (key, &field, error))
    return FALSE;
  char ***columns = &reading->format->layout.columns[field];
  g_strfreev (*columns);
  *columns =
      *value != '\0' ? g_regex_split_simple ("\\s+\\+\\s+", value, 0, 0) : g_new0 (char *, 1);
  return TRUE;
}

/* [file] */

static gboolean
set_character (char *character, const char *value, GError **error)
{
  static const char *const names[][2] = { { "tab|\\t", "\t" },  { "comma", "," },
                                          { "semicolon", ";" }, { "pipe", "|" },
                                          { "space", " " },     { "ctrl-a|\\001", "\001" } };
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (is_one_of (value, names[i][0]))
      value = names[i][1];
  *character = *value;
  return strlen (value) == 1
         || wrong (error, "takes one ASCII character, or tab, comma, semicolon, pipe or space");
}

static gboolean
set_date_format (NewsLayout *layout, const char *value, GError **error)
{
  g_autofree char *plain = g_ascii_strdown (value, -1);
  if (strchr (value, '%') != NULL)
    news_text_replace (&layout->date_format, g_strdup (value));
  else if (*plain == 'd' || *plain == 'm')
    news_text_replace (&layout->date_order, g_strdup (*plain == 'd' ? "dmy" : "mdy"));
  else if (!g_str_has_prefix (plain, "yyyy"))
    return wrong (error, "takes dmy, mdy, or a pattern such as %%d.%%m.%%Y %%H:%%M");
  return TRUE;
}

static gboolean
set_zone (NewsLayout *layout, const char *value, GError **error)
{
  g_clear_pointer (&layout->zone, g_time_zone_unref);
  layout->zone = news_zone_parse (value);
  return layout->zone != NULL || wrong (error, "takes a zone such as Asia/Shanghai or +08:00");
}

static gboolean
set_flag (gboolean *flag, const char *value, const char *on, const char *off, GError **error)
{
  *flag = is_one_of (value, on);
  return *flag || is_one_of (value, off) || wrong (error, "takes %s or %s", on, off);
}

static gboolean
set_text (char **text, const char *value)
{
  news_text_replace (text, g_strdup (value));
  return TRUE;
}

static gboolean
set_option (Reading *reading, const char *key, const char *value, GError **error)
{
  NewsFormat *format = reading->format;
  NewsLayout *layout = &format->layout;
  guint64 count = 0;
  if (is_one_of (key, "separator|delimiter"))
    return set_character (&layout->separator, value, error);
  if (is_one_of (key, "quote"))
    return (layout->has_no_quotes = is_one_of (value, "none"))
           || set_character (&layout->quote, value, error);
  if (is_one_of (key, "escape"))
    return set_flag (&layout->has_escapes, value, "backslash", "none", error);
  if (is_one_of (key, "header"))
    return set_flag (&layout->has_no_header, value, "no|false", "yes|true", error);
  if (is_one_of (key, "encoding|charset"))
    return news_text_knows_charset (value) ? set_text (&layout->charset, value)
                                           : wrong (error, "\"%s\" is no known encoding", value);
  if (is_one_of (key, "skip"))
    return g_ascii_string_to_unsigned (value, 10, 0, G_MAXINT, &count, error)
           && (layout->skipped_lines = count, TRUE);
  if (is_one_of (key, "date-format"))
    return set_date_format (layout, value, error);
  if (is_one_of (key, "zone|timezone|time-zone"))
    return set_zone (layout, value, error);
  if (is_one_of (key, "key"))
    return set_columns (reading, key, value, error);
  if (is_one_of (key, "null"))
    return set_text (&layout->null, value);
  if (is_one_of (key, "source|query"))
    return set_text (is_one_of (key, "query") ? &format->query : &format->source, value);
  return wrong (error, "there is no such key; the keys are separator, quote, escape, header, skip, "
                       "encoding, null, key, date-format, zone, source and query");
}

/* [lookup FIELD], [lookups] and [defaults] */

static const char *
dimension_of (NewsField field)
{
  static const char *const names[NEWS_N_FIELDS] = { [NEWS_FIELD_SOURCE] = "source",
                                                    [NEWS_FIELD_CATEGORY] = "category",
                                                    [NEWS_FIELD_PLACES] = "places",
                                                    [NEWS_FIELD_PEOPLE] = "people" };
  return names[field];
}

static const char *
find_dimension (const char *key, GError **error)
{
  const char *dimension = dimension_of (news_field_find (key));
  if (dimension == NULL)
    wrong (error, "look-up tables are for source, category, places and people");
  return dimension;
}

static void
add_code (NewsFormat *format, const char *dimension, const char *code, const char *value)
{
  NewsCode row = { dimension, g_strdup (code), news_text_tidy_line (value) ?: g_strdup ("") };
  g_array_append_val (format->codes, row);
}

static gboolean
set_code (Reading *reading, const char *key, const char *value, GError **error)
{
  const char *dimension = find_dimension (reading->section + strlen ("lookup "), error);
  if (dimension != NULL)
    add_code (reading->format, dimension, key, value);
  return dimension != NULL;
}

/* A code, then its value; further columns are further levels of a place or category. */
static gboolean
read_codes (Reading *reading, const char *key, const char *name, GError **error)
{
  const char *dimension = find_dimension (key, error);
  g_autofree char *path = g_canonicalize_filename (name, reading->folder);
  g_autoptr (GBytes) bytes = dimension != NULL ? read_file (reading->format, path, error) : NULL;
  g_autoptr (GPtrArray) rows = bytes != NULL ? news_csv_read_all (bytes, error) : NULL;
  if (rows == NULL)
    return FALSE;
  NewsField field = news_field_find (key);
  guint max_cells = field == NEWS_FIELD_PLACES || field == NEWS_FIELD_CATEGORY ? G_MAXUINT : 2;
  for (guint i = 0; i < rows->len; i++)
    {
      GPtrArray *cells = rows->pdata[i];
      g_autoptr (GString) value = g_string_new (NULL);
      for (guint level = 1; level < MIN (cells->len, max_cells); level++)
        if (*g_strstrip (cells->pdata[level]) != '\0')
          g_string_append_printf (value, "%s%s", value->len > 0 ? "/" : "",
                                  (char *) cells->pdata[level]);
      add_code (reading->format, dimension, g_strstrip (cells->pdata[0]), value->str);
    }
  return rows->len > 0 || wrong (error, "%s has no rows", name);
}

static gboolean
has_codes (const NewsFormat *format, const char *dimension)
{
  for (guint i = 0; i < format->codes->len; i++)
    if (g_array_index (format->codes, NewsCode, i).field == dimension)
      return TRUE;
  return FALSE;
}

static gboolean
set_default (Reading *reading, const char *key, const char *value, GError **error)
{
  NewsFormat *format = reading->format;
  NewsField field = news_field_find (key);
  const char *dimension = dimension_of (field);
  if (dimension != NULL)
    {
      if (has_codes (format, dimension))
        add_code (format, dimension, "*", value);
      add_code (format, dimension, "", value);
      return TRUE;
    }
  if (field == NEWS_FIELD_DATE || field == NEWS_FIELD_STARS || field == NEWS_FIELD_EVENT
      || field == NEWS_FIELD_BYLINE || field == NEWS_FIELD_LANGUAGE)
    return news_fields_set (format->defaults, key, value, reading->settings, error);
  return wrong (error, "defaults are for source, category, places, people, date, stars, event, "
                       "byline and language");
}

void
news_format_fill_in (const NewsFormat *format, NewsRecord *record)
{
  const NewsRecord *defaults = format->defaults;
  if (record->date.day == 0 && defaults->date.day != 0)
    {
      record->date = defaults->date;
      news_text_replace (&record->date_from, g_strdup (defaults->date_from));
    }
  record->stars = record->stars ?: defaults->stars;
  record->event = record->event ?: g_strdup (defaults->event);
  record->byline = record->byline ?: g_strdup (defaults->byline);
  record->language = record->language ?: g_strdup (defaults->language);
}

/* The file. */

typedef gboolean (*Setter) (Reading *reading, const char *key, const char *value, GError **error);

static Setter
setter_of (const char *section)
{
  if (is_one_of (section, "file|format"))
    return set_option;
  if (is_one_of (section, "columns"))
    return set_columns;
  if (is_one_of (section, "lookups"))
    return read_codes;
  if (g_ascii_strncasecmp (section, "lookup ", strlen ("lookup ")) == 0)
    return set_code;
  return is_one_of (section, "defaults") ? set_default : NULL;
}

/* A comment behind a value has blanks around its mark. A list may hold ";", and SQL anything. */
static void
cut_comment (char *value, const char *key, Setter set)
{
  const char *marks = set == set_option || set == set_columns ? "#;" : "#";
  const char *closing = *value == '"' ? strchr (value + 1, '"') : NULL;
  for (char *at = (char *) closing ?: value; *at != '\0' && !is_one_of (key, "query"); at++)
    if (g_ascii_isspace (at[0]) && at[1] != '\0' && strchr (marks, at[1]) != NULL
        && g_ascii_isspace (at[2]))
      {
        *at = '\0';
        return;
      }
}

static gboolean
read_section (Reading *reading, GKeyFile *file, Setter set, GError **error)
{
  g_auto (GStrv) keys = g_key_file_get_keys (file, reading->section, NULL, NULL);
  for (char **key = keys; *key != NULL; key++)
    {
      g_autofree char *whole = g_key_file_get_value (file, reading->section, *key, NULL);
      cut_comment (g_strstrip (whole), *key, set);
      char *value = g_strstrip (whole), *last = value + strlen (value) - 1;
      if (last > value && *value == '"' && strchr (value + 1, '"') == last)
        {
          *last = '\0';
          value++;
        }
      if (!set (reading, *key, value, error))
        {
          g_prefix_error (error, "[%s] %s: ", reading->section, *key);
          return FALSE;
        }
    }
  return TRUE;
}

static gboolean
read_sections (Reading *reading, GKeyFile *file, GError **error)
{
  g_auto (GStrv) sections = g_key_file_get_groups (file, NULL);
  /* A default also serves for unknown codes, so it must know whether there are any. */
  for (int defaults = FALSE; defaults <= TRUE; defaults++)
    for (char **section = sections; (reading->section = *section) != NULL; section++)
      {
        Setter set = setter_of (*section);
        if (set == NULL)
          return wrong (error,
                        "there is no section [%s]; the sections are [file], [columns], "
                        "[defaults], [lookups] and [lookup FIELD]",
                        *section);
        if ((set == set_default) == defaults && !read_section (reading, file, set, error))
          return FALSE;
      }
  return TRUE;
}

static gboolean
read_format (NewsFormat *format, const char *path, NewsSettings *settings, GError **error)
{
  g_autoptr (GBytes) bytes = read_file (format, path, error);
  g_autofree char *text = bytes == NULL ? NULL
                                        : news_text_decode (g_bytes_get_data (bytes, NULL),
                                                            g_bytes_get_size (bytes), NULL, error);
  if (text == NULL)
    return FALSE;
  /* GKeyFile knows only # comments, LF and ASCII blanks. */
  static const char *const respellings[][2] = { { "\\r\\n?", "\n" },
                                                { "^\\h*;", "#" },
                                                { "^\\h*([^=\\n]*?)\\h*=\\h*", "\\1=" } };
  for (gsize i = 0; i < G_N_ELEMENTS (respellings); i++)
    {
      g_autoptr (GRegex) regex = g_regex_new (respellings[i][0], G_REGEX_MULTILINE, 0, NULL);
      news_text_replace (&text, g_regex_replace (regex, text, -1, 0, respellings[i][1], 0, NULL));
    }
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autofree char *relative = g_path_get_dirname (path);
  g_autofree char *folder = g_canonicalize_filename (relative, NULL);
  return g_key_file_load_from_data (file, text, -1, G_KEY_FILE_KEEP_TRANSLATIONS, error)
         && read_sections (&(Reading){ format, settings, folder }, file, error);
}

NewsFormat *
news_format_read (const char *path, NewsSettings *settings, GError **error)
{
  g_autoptr (NewsFormat) format = g_new0 (NewsFormat, 1);
  format->codes = g_array_new (FALSE, FALSE, sizeof (NewsCode));
  g_array_set_clear_func (format->codes, code_clear);
  format->defaults = news_record_new (NEWS_TYPE_TEXT);
  g_autoptr (GError) fault = NULL;
  if (path == NULL || read_format (format, path, settings, &fault))
    return g_steal_pointer (&format);
  wrong (error, "%s: %s", path, fault->message);
  return NULL;
}
