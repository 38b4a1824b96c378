/* The commands that correct items and events: edit, unmerge and event. */

#include "catalogue/holds.h"
#include "cli/bulk.h"
#include "cli/show.h"
#include "ingest/corrections.h"
#include "render/naming.h"

#include <stdio.h>

static char description[1024];

static void
describe (NewsCall *call G_GNUC_UNUSED)
{
  g_autofree char *keys = news_field_names (NEWS_CORRECTABLE);
  g_snprintf (description, sizeof description,
              "Correct an item, or all that match a query. Corrections outlive revisions and\n"
              "`reindex`, and `newsfs undo` takes back those made by a query.\n\n"
              "Keys: %s and connector.\n\n"
              "Separate the names in a list, such as people, with commas or semicolons.\n"
              "KEY+=NAME adds to a list, and KEY-=NAME takes from it.\n"
              "KEY= takes a correction back; KEY=none empties the field.",
              keys);
}

static const GOptionEntry options[] = {
  NEWS_BULK_OPTIONS ("Correct every item that matches, in place of ID"),
  { NULL },
};

static gboolean
check_edit (const NewsCall *call, GError **error)
{
  gboolean has_query = news_given_bulk.query != NULL;
  return news_bulk_check (call, strchr (call->args[0], '=') == NULL || !has_query, error)
         && (has_query || call->n_args >= 2 || news_call_fail_usage (call, error));
}

static gboolean
edit (NewsCall *call, GError **error)
{
  if (news_given_bulk.query != NULL)
    return news_bulk_report (
        call, "corrected",
        news_bulk_edit (call->store, &news_given_bulk, (const char *const *) call->args, error));
  gint64 item = news_item_from_operand (call->store, call->args[0], error);
  if (item == 0 || !news_correct (call->store, item, (const char *const *) call->args + 1, error))
    return FALSE;
  g_autoptr (NewsHold) hold = news_hold_load (call->store, item, NEWS_STATE_QUARANTINED, NULL);
  if (hold != NULL)
    news_warn ("As corrected, the item matches the filter, and is now in quarantine");
  return TRUE;
}

NEWS_COMMAND (edit, edit, "ID KEY=VALUE…", 1, NEWS_ANY, description, options, .prepare = describe,
              .check = check_edit);

static gboolean
unmerge (NewsCall *call, GError **error)
{
  gint64 item = news_item_from_operand (call->store, call->args[0], error);
  g_autoptr (GArray) made = g_array_new (FALSE, FALSE, sizeof (gint64));
  if (item == 0
      || !news_unmerge (call->store, item, (const char *const *) call->args + 1, made, error))
    return FALSE;
  news_print_ids (call->store, made);
  return TRUE;
}

NEWS_COMMAND (unmerge, unmerge, "ID [COPY…]", 1, NEWS_ANY,
              "Make an item's copies items again, and print their ids.\n"
              "Name a copy by its ref, its source or its file in copies/. It leaves with "
              "its revisions.\n"
              "The id, corrections and bookmarks stay with the story that came first.");

static gboolean
merge (NewsCall *call, GError **error)
{
  g_autoptr (GArray) events = news_find_each (call->store, call->args, news_event_find, error);
  if (events == NULL
      || !news_correct_event_merge (call->store, g_array_index (events, gint64, 0), events, error))
    return FALSE;
  puts (news_event_connector (call->store, g_array_index (events, gint64, 0)).text);
  return TRUE;
}

static gboolean
split (NewsCall *call, GError **error)
{
  guint first = call->n_args > 1 && news_event_from_connector (call->store, call->args[0]) != 0;
  if (first == 1 && news_event_find (call->store, call->args[0], error) == 0)
    return FALSE;
  g_autoptr (GArray) items =
      news_find_each (call->store, call->args + first, news_item_from_operand, error);
  gint64 event = items != NULL ? news_correct_event_split (call->store, items, error) : 0;
  if (event != 0)
    puts (news_event_connector (call->store, event).text);
  return event != 0;
}

static gboolean
give_name (NewsCall *call, GError **error)
{
  g_autofree char *name = g_strjoinv (" ", call->args + 1);
  gint64 event = news_event_find (call->store, call->args[0], error);
  return event != 0 && news_correct_event_name (call->store, event, name, error);
}

static const NewsCommand actions[] = {
  { "merge", merge, "EVENT EVENT…", 2, NEWS_ANY,
    "Merge events into the first, and print its connector. The other connectors\n"
    "lead to it from then on. Name an event by its connector or by an item's id." },
  { "split", split, "[CONNECTOR] ID…", 1, NEWS_ANY,
    "Move items into one new event, and print its connector." },
  { "rename", give_name, "EVENT NAME", 2, NEWS_ANY,
    "Name an event. An empty name goes back to its leading headline." },
  { NULL },
};

NEWS_COMMAND (
    event, .usage = "merge EVENT EVENT… | split ID… | rename EVENT NAME",
    .description = "Correct the grouping. An EVENT is a connector, or the id of one of its items.",
    .actions = actions);
