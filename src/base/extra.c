#include "base/extra.h"

#include "base/fold.h"
#include "base/text.h"

#define MAX_COLUMNS 200
#define MAX_NAME_BYTES 100
#define MAX_VALUE_BYTES 8192

gboolean
news_extra_is_key (const char *text)
{
  gsize length = strlen (NEWS_EXTRA_PREFIX);
  return g_ascii_strncasecmp (text, NEWS_EXTRA_PREFIX, length) == 0 && text[length] != '\0';
}

/* So that a table that newsfs wrote gives the same columns again. */
static const char *
without_prefix (const char *name)
{
  return news_extra_is_key (name) ? name + strlen (NEWS_EXTRA_PREFIX) : name;
}

void
news_extra_add (NewsRecord *record, const char *name, const char *value)
{
  g_autofree char *label = news_text_tidy_line (without_prefix (name));
  g_autofree char *text = label != NULL ? news_text_tidy_body (value) : NULL;
  if (text == NULL)
    return;
  if (record->extra == NULL)
    record->extra = g_ptr_array_new_with_free_func (g_free);
  if (record->extra->len == MAX_COLUMNS)
    {
      news_texts_add (&record->notes, "Only the first " G_STRINGIFY (
                                          MAX_COLUMNS) " of the row's own columns are in `extra`");
      return;
    }
  news_text_replace (&label, news_text_shorten (label, MAX_NAME_BYTES));
  if (strlen (text) > MAX_VALUE_BYTES)
    {
      g_autofree char *note = g_strdup_printf ("The column \"%s\" is cut to %d bytes in `extra`",
                                               label, MAX_VALUE_BYTES);
      news_texts_add (&record->notes, note);
      news_text_replace (&text, news_text_shorten (text, MAX_VALUE_BYTES));
    }
  /* In order, so that a load takes a row for the same when its columns have only moved. */
  char *pair = g_strconcat (label, "\t", text, NULL);
  guint place = record->extra->len;
  while (place > 0 && strncmp (record->extra->pdata[place - 1], pair, strlen (label) + 1) > 0)
    place--;
  g_ptr_array_insert (record->extra, (int) place, pair);
}

char *
news_extra_key (const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (without_prefix (name), -1);
  g_autofree char *folded = news_fold (valid);
  GString *key = g_string_new (NEWS_EXTRA_PREFIX);
  gboolean is_parted = FALSE;
  for (const char *at = folded; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);
      gboolean is_kept = g_unichar_isalnum (character) || g_unichar_ismark (character);
      if (is_kept && is_parted && key->len > strlen (NEWS_EXTRA_PREFIX))
        g_string_append_c (key, '_');
      if (is_kept)
        g_string_append_unichar (key, character);
      is_parted = !is_kept;
    }
  return g_string_free (g_string_append (key, news_extra_is_key (key->str) ? "" : "_"), FALSE);
}

static json_t *
gather (const NewsRecord *record, gboolean by_key)
{
  json_t *object = json_object ();
  for (guint i = 0; record->extra != NULL && i < record->extra->len; i++)
    {
      const char *pair = record->extra->pdata[i], *tab = strchr (pair, '\t');
      if (tab == NULL)
        continue;
      g_autofree char *name = g_strndup (pair, tab - pair);
      if (by_key)
        news_text_replace (&name, news_extra_key (name));
      const char *earlier = json_string_value (json_object_get (object, name));
      json_object_set_new (object, name,
                           earlier != NULL ? json_sprintf ("%s; %s", earlier, tab + 1)
                                           : news_json_text (tab + 1));
    }
  return object;
}

json_t *
news_extra_by_name (const NewsRecord *record)
{
  return gather (record, FALSE);
}

json_t *
news_extra_by_key (const NewsRecord *record)
{
  return gather (record, TRUE);
}
