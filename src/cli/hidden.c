/* The commands for what is hidden: rm, restore, trash and quarantine. */

#include "blobs/object-sweep.h"
#include "blobs/upload-batches.h"
#include "catalogue/holds.h"
#include "cli/bulk.h"
#include "cli/show.h"
#include "ingest/review.h"
#include "render/item-json.h"

#include <stdio.h>

static gboolean
is_in_state (NewsStore *store, gint64 item, NewsState state, GError **error)
{
  g_auto (NewsEntry) entry = { 0 };
  g_autoptr (NewsHold) hold = NULL;
  return state == NEWS_STATE_VISIBLE ? news_entry_load (store, item, &entry, error)
                                     : (hold = news_hold_load (store, item, state, error)) != NULL;
}

/* The operands that are in @state. Each of the others is complained of. */
static GArray *
operands_in_state (NewsCall *call, NewsState state, GError **error)
{
  if (news_call_store (call, error) == NULL)
    return NULL;
  GArray *items = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (guint i = 0; i < call->n_args; i++)
    {
      g_autoptr (GError) fault = NULL;
      gint64 item = news_item_from_operand (call->store, call->args[i], &fault);
      if (item != 0 && is_in_state (call->store, item, state, &fault))
        g_array_append_val (items, item);
      else
        news_call_complain (call, "%s", fault->message);
    }
  return items;
}

static GArray *
all_in_state (NewsCall *call, NewsState state, GError **error)
{
  g_autoptr (GPtrArray) holds =
      news_call_store (call, error) != NULL ? news_holds_list (call->store, state, error) : NULL;
  if (holds == NULL)
    return NULL;
  GArray *items = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (guint i = 0; i < holds->len; i++)
    g_array_append_val (items, ((NewsHold *) holds->pdata[i])->item);
  return items;
}

/* Parses "ID…" or --all. */
static GArray *
choose (NewsCall *call, NewsState state, const char *description, GError **error)
{
  gboolean all = FALSE;
  const GOptionEntry options[] = {
    { "all", 0, 0, G_OPTION_ARG_NONE, &all, "Every one, in place of ids", NULL },
    { NULL },
  };
  if (!news_call_parse (call, options, "ID… | --all", description, 0, G_MAXUINT, error))
    return NULL;
  if (all != (call->n_args > 0))
    return all ? all_in_state (call, state, error) : operands_in_state (call, state, error);
  news_fail (error, NEWS_ERROR_USAGE, "Usage: newsfs %s ID… | --all", call->name);
  return NULL;
}

gboolean
news_command_rm (NewsCall *call, GError **error)
{
  g_autofree char *query = NULL;
  g_auto (NewsBulk) bulk = { 0 };
  const GOptionEntry options[] = {
    NEWS_BULK_OPTIONS (query, bulk, "Every item that matches, in place of ids"),
    { NULL },
  };
  if (!news_call_parse (
          call, options, "ID… | --query QUERY",
          "Move items to the trash. `newsfs restore`, or dropping the file again, brings one back.",
          0, G_MAXUINT, error)
      || !news_bulk_begin (call, &bulk, query, call->n_args > 0, error))
    return FALSE;
  if (query != NULL)
    return news_bulk_report (call, &bulk, "moved to the trash",
                             news_bulk_trash (call->store, &bulk, error));
  g_autoptr (GArray) items = operands_in_state (call, NEWS_STATE_VISIBLE, error);
  return items != NULL && news_trash (call->store, items, error);
}

gboolean
news_command_restore (NewsCall *call, GError **error)
{
  gboolean all = FALSE;
  g_autofree char *query = NULL;
  g_auto (NewsBulk) bulk = { 0 };
  const GOptionEntry options[] = {
    { "all", 0, 0, G_OPTION_ARG_NONE, &all, "Every one, in place of ids", NULL },
    NEWS_BULK_OPTIONS (query, bulk, "Those that `rm` trashed by this very query"),
    { NULL },
  };
  if (!news_call_parse (call, options, "ID… | --all | --query QUERY",
                        "Bring items back from the trash.", 0, G_MAXUINT, error))
    return FALSE;
  if (all + (call->n_args > 0) + (query != NULL) != 1)
    return news_fail (error, NEWS_ERROR_USAGE, "Usage: newsfs restore ID… | --all | --query QUERY");
  if (!news_bulk_begin (call, &bulk, query, query == NULL, error))
    return FALSE;
  if (query != NULL)
    return news_bulk_report (call, &bulk, "restored",
                             news_bulk_restore (call->store, &bulk, error));
  g_autoptr (GArray) items =
      (all ? all_in_state : operands_in_state) (call, NEWS_STATE_TRASHED, error);
  return items != NULL && news_bring_back (call->store, NEWS_STATE_TRASHED, items, error);
}

static gboolean
print_hold (NewsStore *store, const NewsHold *hold, gboolean as_json, GError **error)
{
  g_autoptr (json_t) brief = news_hold_json (store, hold, error);
  g_autoptr (NewsItem) item = brief != NULL ? news_item_load_any (store, hold->item, error) : NULL;
  if (item == NULL)
    return FALSE;
  const char *title = news_json_get_text (brief, "title");
  g_autofree char *rules =
      g_strdelimit (g_strdup (news_json_get_text (brief, "rules") ?: ""), "\n", ' ');
  json_t *since = json_object_get (brief, "since");
  if (!as_json)
    {
      news_print ("%s  %s  %s\n", item->id.text, json_string_value (since), title ?: rules);
      return TRUE;
    }
  g_autoptr (json_t) object =
      title != NULL ? news_item_json (store, item)
                    : json_pack ("{ss so ss}", "id", item->id.text, "ref",
                                 news_json_text (news_record_ref (item->record)), "rules", rules);
  json_object_set (object, "since", since);
  news_print_json (object);
  return TRUE;
}

static gboolean
list (NewsCall *call, NewsState state, const char *description, GError **error)
{
  if (!news_call_parse_listing (call, "", description, 0, 0, error))
    return FALSE;
  news_store_begin_reading (call->store);
  g_autoptr (GPtrArray) holds = news_holds_list (call->store, state, error);
  gboolean ok = holds != NULL;
  for (guint i = 0; ok && i < holds->len; i++)
    ok = print_hold (call->store, holds->pdata[i], call->as_json, error);
  news_store_end_reading (call->store);
  return ok;
}

static gboolean
purge (NewsCall *call, NewsState state, const GArray *items, GError **error)
{
  if (items == NULL || !news_purge (call->store, state, items, error))
    return FALSE;
  g_printerr ("%u removed for good\n", items->len);
  NewsObjectCounts counts;
  if (!news_objects_count (call->store, &counts, error))
    return FALSE;
  if (counts.foreign_doomed > 0)
    news_warn ("Purged objects stay on S3, for the store that this one was copied from; if that is "
               "gone, run `newsfs blobs adopt`");
  return TRUE;
}

static gboolean
list_trash (NewsCall *call, GError **error)
{
  return list (call, NEWS_STATE_TRASHED, "List the items in the trash, and since when.", error);
}

static gboolean
empty_trash (NewsCall *call, GError **error)
{
  if (!news_call_parse (call, NULL, "[ID…]",
                        "Remove the items in the trash, or those named, for good.", 0, G_MAXUINT,
                        error))
    return FALSE;
  g_autoptr (GArray) items = call->n_args > 0 ? operands_in_state (call, NEWS_STATE_TRASHED, error)
                                              : all_in_state (call, NEWS_STATE_TRASHED, error);
  return purge (call, NEWS_STATE_TRASHED, items, error);
}

gboolean
news_command_trash (NewsCall *call, GError **error)
{
  static const NewsAction actions[] = { { "list", list_trash },
                                        { "empty", empty_trash },
                                        { NULL } };
  return news_call_action (call, actions, "list [--json] | empty [ID…]", "List or empty the trash.",
                           error);
}

static gboolean
list_quarantine (NewsCall *call, GError **error)
{
  return list (call, NEWS_STATE_QUARANTINED,
               "List the quarantined items with the rules that matched.", error);
}

static gboolean
show_quarantined (NewsCall *call, GError **error)
{
  if (!news_call_parse_listing (call, "ID", "Show a quarantined item, text and all, for review.", 1,
                                1, error))
    return FALSE;
  gint64 number = news_item_from_operand (call->store, call->args[0], error);
  g_autoptr (NewsHold) hold =
      number != 0 ? news_hold_load (call->store, number, NEWS_STATE_QUARANTINED, error) : NULL;
  g_autoptr (NewsItem) item = hold != NULL ? news_item_load_any (call->store, number, error) : NULL;
  if (item == NULL)
    return FALSE;
  if (!call->as_json)
    news_print ("Rules that matched:\n%s\n\n", hold->reason);
  news_print_item (call->store, item, call->as_json);
  return TRUE;
}

static gboolean
release (NewsCall *call, GError **error)
{
  g_autoptr (GArray) items =
      choose (call, NEWS_STATE_QUARANTINED,
              "Let items into the archive. The same rules will not hold them again.", error);
  return items != NULL && news_bring_back (call->store, NEWS_STATE_QUARANTINED, items, error);
}

static gboolean
purge_quarantined (NewsCall *call, GError **error)
{
  g_autoptr (GArray) items =
      choose (call, NEWS_STATE_QUARANTINED, "Remove quarantined items for good.", error);
  return purge (call, NEWS_STATE_QUARANTINED, items, error);
}

static gboolean
apply (NewsCall *call, GError **error)
{
  guint held;
  if (!news_call_parse (call, NULL, "", "Apply today's rules to everything that is stored.", 0, 0,
                        error)
      || news_call_store (call, error) == NULL
      || !news_quarantine_apply (call->store, &held, error))
    return FALSE;
  g_printerr ("%u newly quarantined\n", held);
  return TRUE;
}

gboolean
news_command_quarantine (NewsCall *call, GError **error)
{
  static const NewsAction actions[] = {
    { "list", list_quarantine },    { "show", show_quarantined }, { "release", release },
    { "purge", purge_quarantined }, { "apply", apply },           { NULL },
  };
  return news_call_action (
      call, actions, "list | show ID | release ID… | purge ID… | apply",
      "Review what the sensitive-word filter holds. The rules are in the file that\n"
      "the setting filter.rules names: one word or phrase a line, word*, or\n"
      "allow: phrase.",
      error);
}
