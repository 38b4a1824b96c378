#include "base/json.h"

#include "base/date.h"

json_t *
news_json_text (const char *text)
{
  if (text == NULL)
    return json_null ();
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  return json_string_nocheck (valid);
}

json_t *
news_json_time (gint64 seconds)
{
  NewsDate date = news_date_from_unix (seconds, 0);
  g_autofree char *text = news_date_format_time (&date);
  return news_json_text (text);
}

json_t *
news_json_texts (const GPtrArray *texts)
{
  json_t *array = json_array ();
  for (guint i = 0; texts != NULL && i < texts->len; i++)
    json_array_append_new (array, news_json_text (texts->pdata[i]));
  return array;
}

char *
news_json_line (const json_t *value)
{
  return json_dumps (value, JSON_ENCODE_ANY | JSON_REAL_PRECISION (10));
}

GString *
news_json_append_plain (GString *out, const json_t *value, const char *separator)
{
  if (json_is_string (value))
    g_string_append (out, json_string_value (value));
  else if (json_is_integer (value))
    g_string_append_printf (out, "%" JSON_INTEGER_FORMAT, json_integer_value (value));
  else if (json_is_real (value))
    g_string_append_printf (out, "%.9g", json_real_value (value));
  for (gsize i = 0; i < json_array_size (value) && !json_is_object (json_array_get (value, i)); i++)
    news_json_append_plain (g_string_append (out, i > 0 ? separator : ""),
                            json_array_get (value, i), "/");
  return out;
}

const char *
news_json_get_text (const json_t *object, const char *key)
{
  return json_string_value (json_object_get (object, key));
}

gint64
news_json_get_number (const json_t *object, const char *key)
{
  return json_integer_value (json_object_get (object, key));
}

json_t *
news_json_get_any_case (json_t *object, const char *key)
{
  const char *name;
  json_t *value;
  json_object_foreach (object, name, value) if (g_ascii_strcasecmp (name, key) == 0) return value;
  return NULL;
}
