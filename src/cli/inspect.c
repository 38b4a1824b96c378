#include "base/tones.h"
#include "catalogue/stars.h"
#include "cli/inputs.h"
#include "render/item-json.h"

static json_t *
tones_json (const NewsRecord *record, json_t *mentions)
{
  json_t *tones = json_object ();
  NEWS_EACH_FIELD (field, 0)
    for (gsize i = 0; i < json_array_size (json_object_get (mentions, field->name)); i++)
      {
        const char *name =
            json_string_value (json_array_get (json_object_get (mentions, field->name), i));
        json_object_set_new (tones, name,
                             json_integer (news_tone_towards (record->tones_mentioned, name)));
      }
  return tones;
}

static json_t *
json_of_record (const char *file, const NewsRecord *record)
{
  static const char *const roles[] = { "item", "sidecar", "subtitles" };
  int stars = news_stars_stated (record->stars, record->urgency);
  json_t *mentions = json_object (), *object = json_pack ("{so}", "file", news_json_text (file));
  NEWS_EACH_FIELD (field, 0)
    if (field->mentioned.number != 0)
      json_object_set_new (mentions, field->name,
                           news_json_texts (NEWS_LIST_AT (record, field->mentioned)));
  news_record_put_json (object, record);
  json_object_set_new (object, "stars", stars > 0 ? json_integer (stars) : json_null ());
  json_object_set_new (object, "format", news_json_text (record->format));
  json_object_set_new (object, "role", json_string (roles[record->role]));
  json_object_set_new (object, "comments", news_json_text (record->comments));
  json_object_set_new (object, "notes", news_json_texts (record->notes));
  json_object_set_new (object, "mentions", mentions);
  json_object_set_new (object, "tones", tones_json (record, mentions));
  json_object_set_new (object, "body", news_json_text (record->body ?: ""));
  return object;
}

static void
print_plain (json_t *object)
{
  const char *key;
  const json_t *value;
  json_object_foreach (object, key, value)
  {
    g_autoptr (GString) line = news_json_append_plain (g_string_new (NULL), value, "; ");
    if (line->len > 0 && g_str_equal (key, "body"))
      news_print ("\n%s\n", line->str);
    else if (line->len > 0)
      news_print ("%s:%*s%s\n", key, MAX (10 - (int) strlen (key), 1), "", line->str);
  }
  news_print ("\n");
}

static void
print_record (const char *file, NewsRecord *record, gpointer call)
{
  news_print_one (call, json_of_record (file, record), print_plain);
}

static gboolean
inspect (NewsCall *call, GError **error)
{
  return news_inputs_run (&(NewsInputs){ NEWS_PIPELINE_DESCRIBE, print_record, call }, call, error);
}

NEWS_COMMAND (inspect, inspect, "FILE…", 1, NEWS_ANY,
              "Shows the items that would be read from files and folders, and stores "
              "nothing.",
              news_input_options, .flags = NEWS_TAKES_JSON | NEWS_LAZY_STORE);
