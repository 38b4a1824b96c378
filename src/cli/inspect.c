#include "catalogue/stars.h"
#include "cli/inputs.h"

static json_t *
json_of_taken (char *text)
{
  g_autofree char *taken = text;
  return news_json_text (taken);
}

static json_t *
json_of_places (const GPtrArray *keys)
{
  json_t *places = json_array ();
  for (guint i = 0; keys != NULL && i < keys->len; i++)
    {
      g_auto (GStrv) levels = g_strsplit (keys->pdata[i], "/", -1);
      GPtrArray list = { (gpointer *) levels, g_strv_length (levels) };
      json_array_append_new (places, news_json_texts (&list));
    }
  return places;
}

static json_t *
json_of_record (const char *file, const NewsRecord *record)
{
  static const char *const roles[] = { "item", "sidecar", "subtitles" };
  int stars = news_stars_stated (record->stars, record->urgency);
  const struct
  {
    const char *key;
    json_t *value;
  } fields[] = {
    { "file", news_json_text (file) },
    { "ref", news_json_text (news_record_ref (record)) },
    { "type", json_string (news_type_name (record->type)) },
    { "format", news_json_text (record->format) },
    { "role", json_string (roles[record->role]) },
    { "title", news_json_text (record->found.title) },
    { "date", json_of_taken (news_day_format (record->found.date.day)) },
    { "time", json_of_taken (news_date_format_time (&record->found.date)) },
    { "date_from", news_json_text (record->found.date_from) },
    { "language", news_json_text (record->found.language) },
    { "source", news_json_text (record->source) },
    { "byline", news_json_text (record->byline) },
    { "url", news_json_text (record->url) },
    { "category", news_json_text (record->found.category) },
    { "stars", stars > 0 ? json_integer (stars) : json_null () },
    { "people", news_json_texts (record->found.people) },
    { "places", json_of_places (record->found.places) },
    { "event", news_json_text (record->event) },
    { "abstract", news_json_text (record->found.abstract) },
    { "comments", news_json_text (record->comments) },
    { "notes", news_json_texts (record->notes) },
    { "mentions", json_pack ("{so so}", "people", news_json_texts (record->people_mentioned),
                             "places", news_json_texts (record->places_mentioned)) },
    { "body", news_json_text (record->body ?: "") },
  };
  json_t *object = json_object ();
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    json_object_set_new_nocheck (object, fields[i].key, fields[i].value);
  return object;
}

/* Lists are joined by semicolons, and a place's levels by slashes. */
static void
append_value (GString *line, const json_t *value, const char *separator)
{
  if (json_is_integer (value))
    g_string_append_printf (line, "%d", (int) json_integer_value (value));
  else if (json_is_string (value))
    g_string_append (line, json_string_value (value));
  for (gsize i = 0; i < json_array_size (value); i++)
    append_value (g_string_append (line, i > 0 ? separator : ""), json_array_get (value, i), "/");
}

static void
print_plain (json_t *object)
{
  const char *key;
  const json_t *value;
  json_object_foreach (object, key, value)
  {
    g_autoptr (GString) line = g_string_new (NULL);
    append_value (line, value, "; ");
    if (line->len > 0 && g_str_equal (key, "body"))
      news_print ("\n%s\n", line->str);
    else if (line->len > 0)
      news_print ("%s:%*s%s\n", key, 10 - (int) strlen (key), "", line->str);
  }
  news_print ("\n");
}

static void
print_record (const char *file, NewsRecord *record, gpointer as_json)
{
  g_autoptr (json_t) object = json_of_record (file, record);
  if (*(gboolean *) as_json)
    news_print_json (object);
  else
    print_plain (object);
}

gboolean
news_command_inspect (NewsCall *call, GError **error)
{
  gboolean as_json = FALSE;
  NewsInputs inputs = { .mode = NEWS_PIPELINE_DESCRIBE, .record = print_record, .data = &as_json };
  const GOptionEntry options[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print one JSON object for each item", NULL },
    NEWS_ACCEPT_OPTION (&inputs),
    { NULL },
  };
  return news_call_parse (call, options, "FILE…",
                          "Shows the items that would be read from files and folders, and stores "
                          "nothing.",
                          1, G_MAXUINT, error)
         && news_inputs_run (&inputs, call, error);
}
