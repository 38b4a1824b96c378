/* The commands that correct items and events: edit, unmerge and event. */

#include "catalogue/holds.h"
#include "cli/bulk.h"
#include "cli/show.h"
#include "ingest/corrections.h"

#include <stdio.h>

static gint64
first_item (NewsCall *call, GError **error)
{
  return news_call_store (call, error) != NULL
             ? news_item_from_operand (call->store, call->args[0], error)
             : 0;
}

gboolean
news_command_edit (NewsCall *call, GError **error)
{
  g_autofree char *keys = news_field_names (NEWS_CORRECTABLE);
  g_autofree char *about = g_strdup_printf (
      "Correct an item, or all that match a query. Corrections outlive revisions and\n"
      "`reindex`, and `newsfs undo` takes back those made by a query.\n\n"
      "Keys: %s and connector.\n\n"
      "Separate the names in a list, such as people, with commas or semicolons.\n"
      "KEY+=NAME adds to a list, and KEY-=NAME takes from it.\n"
      "KEY= takes a correction back; KEY=none empties the field.",
      keys);
  g_autofree char *query = NULL;
  g_auto (NewsBulk) bulk = { 0 };
  const GOptionEntry options[] = {
    NEWS_BULK_OPTIONS (query, bulk, "Correct every item that matches, in place of ID"),
    { NULL },
  };
  if (!news_call_parse (call, options, "ID KEY=VALUE…", about, 1, G_MAXUINT, error)
      || !news_bulk_begin (call, &bulk, query, strchr (call->args[0], '=') == NULL || query == NULL,
                           error))
    return FALSE;
  if (query != NULL)
    return news_bulk_report (
        call, &bulk, "corrected",
        news_bulk_edit (call->store, &bulk, (const char *const *) call->args, error));
  if (call->n_args < 2)
    return news_fail (error, NEWS_ERROR_USAGE, "Usage: newsfs edit ID KEY=VALUE…");
  gint64 item = first_item (call, error);
  if (item == 0 || !news_correct (call->store, item, (const char *const *) call->args + 1, error))
    return FALSE;
  g_autoptr (NewsHold) hold = news_hold_load (call->store, item, NEWS_STATE_QUARANTINED, NULL);
  if (hold != NULL)
    news_warn ("As corrected, the item matches the filter, and is now in quarantine");
  return TRUE;
}

gboolean
news_command_unmerge (NewsCall *call, GError **error)
{
  if (!news_call_parse (call, NULL, "ID [COPY…]",
                        "Make an item's copies items again, and print their ids.\n"
                        "Name a copy by its ref, its source or its file in copies/. It leaves with "
                        "its revisions.\n"
                        "The id, corrections and bookmarks stay with the story that came first.",
                        1, G_MAXUINT, error))
    return FALSE;
  gint64 item = first_item (call, error);
  g_autoptr (GArray) made = g_array_new (FALSE, FALSE, sizeof (gint64));
  if (item == 0
      || !news_unmerge (call->store, item, (const char *const *) call->args + 1, made, error))
    return FALSE;
  for (guint i = 0; i < made->len; i++)
    puts (news_item_id (call->store, g_array_index (made, gint64, i)).text);
  return TRUE;
}

typedef gint64 (*Finder) (NewsStore *store, const char *operand, GError **error);

static GArray *
find_each (NewsCall *call, guint first, Finder find, GError **error)
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (gint64));
  if (news_call_store (call, error) == NULL)
    return NULL;
  for (guint i = first; i < call->n_args; i++)
    {
      gint64 number = find (call->store, call->args[i], error);
      if (number == 0)
        return NULL;
      g_array_append_val (numbers, number);
    }
  return g_steal_pointer (&numbers);
}

static gboolean
merge (NewsCall *call, GError **error)
{
  if (!news_call_parse (
          call, NULL, "EVENT EVENT…",
          "Merge events into the first, and print its connector. The other connectors\n"
          "lead to it from then on. Name an event by its connector or by an item's id.",
          2, G_MAXUINT, error))
    return FALSE;
  g_autoptr (GArray) events = find_each (call, 0, news_event_find, error);
  if (events == NULL
      || !news_correct_event_merge (call->store, g_array_index (events, gint64, 0), events, error))
    return FALSE;
  puts (news_event_connector (call->store, g_array_index (events, gint64, 0)).text);
  return TRUE;
}

static gboolean
split (NewsCall *call, GError **error)
{
  if (!news_call_parse (call, NULL, "[CONNECTOR] ID…",
                        "Move items into one new event, and print its connector.", 1, G_MAXUINT,
                        error)
      || news_call_store (call, error) == NULL)
    return FALSE;
  guint first = call->n_args > 1 && news_event_from_connector (call->store, call->args[0]) != 0;
  if (first == 1 && news_event_find (call->store, call->args[0], error) == 0)
    return FALSE;
  g_autoptr (GArray) items = find_each (call, first, news_item_from_operand, error);
  gint64 event = items != NULL ? news_correct_event_split (call->store, items, error) : 0;
  if (event != 0)
    puts (news_event_connector (call->store, event).text);
  return event != 0;
}

static gboolean
give_name (NewsCall *call, GError **error)
{
  if (!news_call_parse (call, NULL, "EVENT NAME",
                        "Name an event. An empty name goes back to its leading headline.", 2,
                        G_MAXUINT, error)
      || news_call_store (call, error) == NULL)
    return FALSE;
  g_autofree char *name = g_strjoinv (" ", call->args + 1);
  gint64 event = news_event_find (call->store, call->args[0], error);
  return event != 0 && news_correct_event_name (call->store, event, name, error);
}

gboolean
news_command_event (NewsCall *call, GError **error)
{
  static const NewsAction actions[] = {
    { "merge", merge }, { "split", split }, { "rename", give_name }, { NULL }
  };
  return news_call_action (
      call, actions, "merge EVENT EVENT… | split ID… | rename EVENT NAME",
      "Correct the grouping. An EVENT is a connector, or the id of one of its items.", error);
}
