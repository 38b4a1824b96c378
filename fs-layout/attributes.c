#include "fs-layout/attributes.h"

#include "render/item-json.h"

/* Lists of records, such as the copies, are left to meta.json: `cp -a` must fit every attribute
 * into one block of the disk that it copies to. The two feature strings get a line each. */
static GString *
attribute_text (const char *key, json_t *value)
{
  GString *text = news_json_append_plain (g_string_new (NULL), value, "; ");
  if (g_str_equal (key, "feature"))
    g_string_printf (text, "%s\n%s", news_json_get_text (value, "abstract"),
                     news_json_get_text (value, "body"));
  return text;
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
    g_autoptr (GString) text = attribute_text (key, value);
    g_autofree char *name = g_strconcat (NEWS_ATTRIBUTE_PREFIX, key, NULL);
    if (text->len > 0)
      json_object_set_new (attributes, name, news_json_text (text->str));
  }
  return attributes;
}
