#include "fs-layout/attributes.h"

#include "render/item-json.h"

/* Lists of records, such as the copies, are left to meta.json: `cp -a` must fit every attribute
 * into one block of the disk that it copies to. */
static void
append_value (GString *text, json_t *value, const char *separator)
{
  if (json_is_string (value))
    g_string_append (text, json_string_value (value));
  else if (json_is_integer (value))
    g_string_append_printf (text, "%" JSON_INTEGER_FORMAT, json_integer_value (value));
  else if (json_is_real (value))
    g_string_append_printf (text, "%.9g", json_real_value (value));

  /* The feature strings: that of the abstract, then that of the body. */
  for (void *each = json_object_iter (value); each != NULL;
       each = json_object_iter_next (value, each))
    {
      if (text->len > 0)
        g_string_append_c (text, '\n');
      append_value (text, json_object_iter_value (each), separator);
    }

  for (gsize i = 0; i < json_array_size (value) && !json_is_object (json_array_get (value, i)); i++)
    {
      if (i > 0)
        g_string_append (text, separator);
      append_value (text, json_array_get (value, i), "/");
    }
}

json_t *
news_item_attributes (NewsStore *store, gint64 item, GError **error)
{
  g_autoptr (NewsItem) loaded = news_item_load (store, item, error);
  if (loaded == NULL)
    return NULL;
  g_autoptr (json_t) fields = news_item_json (store, loaded);
  json_t *attributes = json_object ();
  const char *key;
  json_t *value;
  json_object_foreach (fields, key, value)
  {
    g_autoptr (GString) text = g_string_new (NULL);
    append_value (text, value, "; ");
    g_autofree char *name = g_strconcat (NEWS_ATTRIBUTE_PREFIX, key, NULL);
    if (text->len > 0)
      json_object_set_new (attributes, name, news_json_text (text->str));
  }
  return attributes;
}
