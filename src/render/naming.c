#include "render/naming.h"

#include "base/text.h"

#include <string.h>

/* Leaves a whole path within the 260 characters that many Windows programs can open. */
#define HEADLINE_BYTES 120

static gboolean
is_word_character (gunichar character)
{
  if (character < 0x80)
    return g_ascii_isalnum (character);
  return g_unichar_isalnum (character) || g_unichar_ismark (character);
}

void
news_append_slug (GString *name, const char *text, gsize max_bytes)
{
  gsize start = name->len;
  gsize last_gap = start;
  gboolean in_gap = FALSE;
  for (const char *next = text; *next != '\0'; next = g_utf8_next_char (next))
    {
      gunichar character = (guchar) *next < 0x80 ? (gunichar) *next : g_utf8_get_char (next);
      if (character == '\'' || character == 0x2019)
        continue;
      gboolean is_decimal_point = character == '.' && next > text && g_ascii_isdigit (next[-1])
                                  && g_ascii_isdigit (next[1]);
      if (!is_decimal_point && !is_word_character (character))
        {
          in_gap = name->len > start;
          continue;
        }

      gsize size = g_utf8_next_char (next) - next;
      if (in_gap)
        last_gap = name->len;
      if (name->len - start + in_gap + size > max_bytes)
        {
          /* End with a whole word, unless that gives up much, as it would in Chinese. */
          if (name->len - last_gap < max_bytes / 6)
            g_string_truncate (name, last_gap);
          return;
        }
      if (in_gap)
        g_string_append_c (name, '-');
      for (gsize i = 0; i < size; i++)
        g_string_append_c (name, next[i]);
      in_gap = FALSE;
    }
}

/* By hand, because a first listing spends more time in printf than in the catalogue. */
static void
append_day (GString *name, int day, char separator)
{
  if (day == 0)
    {
      g_string_append (name, "undated");
      return;
    }
  for (int unit = 10000000; unit > 0; unit /= 10)
    {
      g_string_append_c (name, (char) ('0' + day / unit % 10));
      if (unit == 10000 || unit == 100)
        g_string_append_c (name, separator);
    }
}

char *
news_item_file_name_as (NewsStore *store, const NewsEntry *entry, const char *extension)
{
  GString *name = g_string_sized_new (HEADLINE_BYTES + 32);
  append_day (name, entry->day, '-');
  g_string_append_c (name, '_');
  gsize before_headline = name->len;
  news_append_slug (name, entry->title != NULL ? entry->title : "", HEADLINE_BYTES);
  if (name->len == before_headline)
    g_string_append (name, "untitled");
  g_string_append_c (name, '_');
  NewsId id = news_item_id (store, entry->item);
  g_string_append (name, id.text);
  g_string_append_c (name, '.');
  g_string_append (name, extension);
  return g_string_free (name, FALSE);
}

char *
news_item_file_name (NewsStore *store, const NewsEntry *entry)
{
  return news_item_file_name_as (store, entry, news_type_extension (entry->type));
}

char *
news_item_path (NewsStore *store, const NewsEntry *entry)
{
  g_autofree char *name = news_item_file_name (store, entry);
  GString *path = g_string_new ("by-date/");
  append_day (path, entry->day, '/');
  g_string_append_c (path, '/');
  g_string_append (path, name);
  return g_string_free (path, FALSE);
}

gint64
news_item_from_file_name (NewsStore *store, const char *name, const char **extension)
{
  const char *underscore = strrchr (name, '_');
  const char *dot = underscore != NULL ? strchr (underscore, '.') : NULL;
  NewsId id = { 0 };
  /* A leading dot marks another program's file about the item, such as macOS's ._NAME. */
  if (dot == NULL || name[0] == '.' || (gsize) (dot - underscore) > sizeof id.text)
    return 0;
  memcpy (id.text, underscore + 1, dot - underscore - 1);
  *extension = dot + 1;
  return news_item_from_id (store, id.text);
}

static char *
name_with_digits (const char *name, NewsId digits)
{
  g_autofree char *suffix = g_strconcat ("_", digits.text, NULL);
  g_autofree char *start = news_text_shorten (*name != '\0' ? name : "untitled", HEADLINE_BYTES);
  return news_name_escape (start, suffix, NULL);
}

char *
news_event_dir_name (NewsStore *store, const NewsEvent *event)
{
  return name_with_digits (event->name, news_event_connector (store, event->event));
}

char *
news_story_dir_name (NewsStore *store, const NewsStory *story)
{
  return name_with_digits (story->name, news_story_id (store, story->story));
}

char *
news_event_path (NewsStore *store, const NewsEvent *event)
{
  g_autofree char *name = news_event_dir_name (store, event);
  if (event->began == 0)
    return g_strconcat ("by-event/undated/", name, NULL);
  return g_strdup_printf ("by-event/%04d/%02d/%s", event->began / 10000, event->began / 100 % 100,
                          name);
}

/* Windows takes these for devices, in any case and before any extension. */
static gboolean
is_device_name (const char *value)
{
  static const char *const devices[] = { "CON", "PRN", "AUX", "NUL", "COM", "LPT" };
  for (gsize i = 0; i < G_N_ELEMENTS (devices); i++)
    if (g_ascii_strncasecmp (value, devices[i], 3) == 0)
      {
        gboolean numbered = i >= 4;
        if (numbered && !g_ascii_isdigit (value[3]))
          return FALSE;
        const char *rest = value + 3 + numbered;
        rest += strspn (rest, " ");
        return *rest == '\0' || *rest == '.';
      }
  return FALSE;
}

static gboolean
is_unsafe (const char *value, const char *at, gboolean has_suffix)
{
  if (g_unichar_iscntrl (g_utf8_get_char (at)) || strchr ("/\\:*?\"<>|%", *at) != NULL)
    return TRUE;
  gboolean at_edge = at == value || (at[1] == '\0' && !has_suffix);
  return (at_edge && (*at == '.' || *at == ' ')) || (at == value && is_device_name (value));
}

char *
news_name_escape (const char *value, const char *suffix, gboolean *cut)
{
  g_autofree char *valid = g_utf8_make_valid (value, -1);
  gsize room = NEWS_NAME_MAX - (suffix != NULL ? strlen (suffix) : 0);
  GString *name = g_string_new (NULL);
  const char *next = valid;
  for (; *next != '\0'; next = g_utf8_next_char (next))
    {
      gsize size = g_utf8_next_char (next) - next;
      gboolean unsafe = is_unsafe (valid, next, suffix != NULL);
      if (name->len + size * (unsafe ? 3 : 1) > room)
        break;
      for (gsize i = 0; i < size; i++)
        if (unsafe)
          g_string_append_printf (name, "%%%02X", (guchar) next[i]);
        else
          g_string_append_c (name, next[i]);
    }
  if (cut != NULL)
    *cut = *next != '\0';
  if (suffix != NULL)
    g_string_append (name, suffix);
  return g_string_free (name, FALSE);
}

char *
news_name_unescape (const char *name)
{
  g_autoptr (GString) value = g_string_new (NULL);
  for (const char *next = name; *next != '\0'; next++)
    if (next[0] == '%' && g_ascii_isxdigit (next[1]) && g_ascii_isxdigit (next[2]))
      {
        int byte = g_ascii_xdigit_value (next[1]) * 16 + g_ascii_xdigit_value (next[2]);
        g_string_append_c (value, (char) byte);
        next += 2;
      }
    else
      g_string_append_c (value, *next);
  if (!g_utf8_validate_len (value->str, value->len, NULL))
    return NULL;
  return g_string_free (g_steal_pointer (&value), FALSE);
}

GArray *
news_find_each (NewsStore *store, char **names, NewsFinder find, GError **error)
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (char **name = names; *name != NULL; name++)
    {
      gint64 number = find (store, g_strstrip (*name), error);
      if (number == 0)
        return NULL;
      g_array_append_val (numbers, number);
    }
  return g_steal_pointer (&numbers);
}
