#include "cli/show.h"
#include "cli/command.h"
#include "render/item-json.h"
#include "render/naming.h"

#include <stdio.h>

static void
print_field (const char *label, const char *value)
{
  if (value != NULL && *value != '\0')
    news_print ("%-10s %s\n", label, value);
}

static void
print_taken (const char *label, char *value)
{
  print_field (label, value);
  g_free (value);
}

static void
print_value (const char *label, const json_t *value, const char *separator)
{
  print_taken (
      label, g_string_free (news_json_append_plain (g_string_new (NULL), value, separator), FALSE));
}

static void
print_filing (const NewsItem *item, const json_t *object)
{
  const NewsRecord *record = item->record;
  g_autofree char *day = news_day_format (record->found.date.day);
  g_autofree char *time = news_date_format_time (&record->found.date);
  print_taken ("Date", day == NULL ? g_strdup ("undated")
                                   : g_strdup_printf ("%s (from %s)", time != NULL ? time : day,
                                                      record->found.date_from));
  NEWS_EACH_FIELD (field, NEWS_IN_DETAILS)
    {
      const json_t *value = json_object_get (object, field->name);
      if (!json_is_array (json_array_get (value, 0)))
        print_value (field->english, value, ", ");
      else
        for (gsize i = 0; i < json_array_size (value); i++)
          print_value (i == 0 ? field->english : "", json_array_get (value, i), "/");
    }
  print_taken ("Event", g_strdup_printf ("%s (%s)", item->event_name, item->connector.text));
  if (item->story_name != NULL)
    print_taken ("Story", g_strdup_printf ("%s (%s)", item->story_name, item->story.text));
  print_taken ("Stars", g_strdup_printf ("%d (%s)", item->entry.stars, item->stars_reason));
}

static void
print_copies (const NewsItem *item)
{
  for (guint i = 0; i < item->copies->len; i++)
    {
      const NewsRecord *copy = ((NewsVersion *) item->copies->pdata[i])->record;
      g_autofree char *day = news_day_format (copy->found.date.day);
      print_taken (i == 0 ? "Copies" : "", g_strjoin ("  ", day != NULL ? day : "undated",
                                                      news_record_ref (copy), copy->source, NULL));
    }
}

void
news_print_item (NewsStore *store, const NewsItem *item, gboolean as_json)
{
  g_autoptr (json_t) object = news_item_json (store, item);
  if (as_json)
    {
      news_print_json (object);
      return;
    }
  const NewsRecord *record = item->record;
  news_print ("%s\n\n", record->found.title);
  print_taken ("Item", g_strdup_printf ("%s (%s)", item->id.text, news_type_name (record->type)));
  print_field ("Ref", news_record_ref (record));
  print_filing (item, object);
  print_copies (item);
  print_value ("Notes", json_object_get (object, "notes"), "; ");
  print_value ("Path", json_object_get (object, "path"), "");
  if (record->body != NULL || record->found.abstract != NULL)
    news_print ("\n%s\n", record->body != NULL ? record->body : record->found.abstract);
}

gint64
news_item_from_operand (NewsStore *store, const char *operand, GError **error)
{
  g_autofree char *name = g_path_get_basename (operand);
  const char *extension;
  gint64 item = news_item_from_id (store, name);
  if (item == 0)
    item = news_item_from_file_name (store, name, &extension);
  if (item == 0)
    news_fail (error, NEWS_ERROR_NOT_FOUND, "There is no item %s", operand);
  return item;
}

void
news_print_ids (NewsStore *store, const GArray *items)
{
  for (guint i = 0; i < items->len; i++)
    puts (news_item_id (store, g_array_index (items, gint64, i)).text);
}

static gboolean
show (NewsCall *call, GError **error G_GNUC_UNUSED)
{
  NewsStore *store = call->store;
  for (guint i = 0; i < call->n_args; i++)
    {
      g_autoptr (GError) fault = NULL;
      gint64 number = news_item_from_operand (store, call->args[i], &fault);
      g_autoptr (NewsItem) item = number != 0 ? news_item_load (store, number, &fault) : NULL;
      if (item == NULL)
        {
          news_call_complain (call, "%s", fault->message);
          continue;
        }
      if (i > 0 && !call->as_json)
        putchar ('\n');
      news_print_item (store, item, call->as_json);
    }
  return TRUE;
}

NEWS_COMMAND (show, show, "ID…", 1, NEWS_ANY,
              "Show items, by id or by their file's name in the tree.", .flags = NEWS_TAKES_JSON);
