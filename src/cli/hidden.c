/* The commands for what is hidden: rm, restore, trash and quarantine. */

#include "blobs/object-sweep.h"
#include "blobs/upload-batches.h"
#include "catalogue/holds.h"
#include "cli/bulk.h"
#include "cli/show.h"
#include "ingest/review.h"
#include "render/item-json.h"

static gboolean all;

#define ALL_OPTION                                                                                 \
  {                                                                                                \
    "all", 0, 0, G_OPTION_ARG_NONE, &all, "Every one, in place of ids", NULL                       \
  }

static const GOptionEntry all_options[] = { ALL_OPTION, { NULL } };

static const GOptionEntry rm_options[] = {
  NEWS_BULK_OPTIONS ("Every item that matches, in place of ids"),
  { NULL },
};

static const GOptionEntry restore_options[] = {
  ALL_OPTION,
  NEWS_BULK_OPTIONS ("Those that `rm` trashed by this very query"),
  { NULL },
};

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
operands_in_state (NewsCall *call, NewsState state)
{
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
  g_autoptr (GPtrArray) holds = news_holds_list (call->store, state, error);
  if (holds == NULL)
    return NULL;
  GArray *items = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (guint i = 0; i < holds->len; i++)
    g_array_append_val (items, ((NewsHold *) holds->pdata[i])->item);
  return items;
}

/* The operands, or with none every item in @state. */
static GArray *
choose (NewsCall *call, NewsState state, GError **error)
{
  return call->n_args > 0 ? operands_in_state (call, state) : all_in_state (call, state, error);
}

static gboolean
check_ids_or_query (const NewsCall *call, GError **error)
{
  return news_bulk_check (call, call->n_args > 0 || all, error);
}

static gboolean
check_choice (const NewsCall *call, GError **error)
{
  return all + (call->n_args > 0) + (news_given_bulk.query != NULL) == 1
             ? check_ids_or_query (call, error)
             : news_call_fail_usage (call, error);
}

static gboolean
trash (NewsCall *call, GError **error)
{
  if (news_given_bulk.query != NULL)
    return news_bulk_report (call, "moved to the trash",
                             news_bulk_trash (call->store, &news_given_bulk, error));
  g_autoptr (GArray) items = operands_in_state (call, NEWS_STATE_VISIBLE);
  return news_trash (call->store, items, error);
}

NEWS_COMMAND (
    rm, trash, "ID… | --query QUERY", 0, NEWS_ANY,
    "Move items to the trash. `newsfs restore`, or dropping the file again, brings one back.",
    rm_options, .check = check_ids_or_query);

/* From the state that is the command's variant, as in the next few. */
static gboolean
bring_back (NewsCall *call, GError **error)
{
  if (news_given_bulk.query != NULL)
    return news_bulk_report (call, "restored",
                             news_bulk_restore (call->store, &news_given_bulk, error));
  g_autoptr (GArray) items = choose (call, call->command->variant, error);
  return items != NULL && news_bring_back (call->store, call->command->variant, items, error);
}

NEWS_COMMAND (restore, bring_back, "ID… | --all | --query QUERY", 0, NEWS_ANY,
              "Bring items back from the trash.", restore_options, .variant = NEWS_STATE_TRASHED,
              .check = check_choice);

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
list (NewsCall *call, GError **error)
{
  news_store_begin_reading (call->store);
  g_autoptr (GPtrArray) holds = news_holds_list (call->store, call->command->variant, error);
  gboolean ok = holds != NULL;
  for (guint i = 0; ok && i < holds->len; i++)
    ok = print_hold (call->store, holds->pdata[i], call->as_json, error);
  news_store_end_reading (call->store);
  return ok;
}

static gboolean
purge (NewsCall *call, GError **error)
{
  NewsState state = call->command->variant;
  g_autoptr (GArray) items = choose (call, state, error);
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

static const NewsCommand trash_actions[] = {
  { "list", list, "", 0, 0, "List the items in the trash, and since when.",
    .flags = NEWS_TAKES_JSON, .variant = NEWS_STATE_TRASHED },
  { "empty", purge, "[ID…]", 0, NEWS_ANY,
    "Remove the items in the trash, or those named, for good.", .variant = NEWS_STATE_TRASHED },
  { NULL },
};

NEWS_COMMAND (trash, .usage = "list [--json] | empty [ID…]",
              .description = "List or empty the trash.", .actions = trash_actions);

static gboolean
show_quarantined (NewsCall *call, GError **error)
{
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
apply (NewsCall *call, GError **error)
{
  guint held;
  if (!news_quarantine_apply (call->store, &held, error))
    return FALSE;
  g_printerr ("%u newly quarantined\n", held);
  return TRUE;
}

static const NewsCommand quarantine_actions[] = {
  { "list", list, "", 0, 0, "List the quarantined items with the rules that matched.",
    .flags = NEWS_TAKES_JSON, .variant = NEWS_STATE_QUARANTINED },
  { "show", show_quarantined, "ID", 1, 1, "Show a quarantined item, text and all, for review.",
    .flags = NEWS_TAKES_JSON },
  { "release", bring_back, "ID… | --all", 0, NEWS_ANY,
    "Let items into the archive. The same rules will not hold them again.", all_options,
    .variant = NEWS_STATE_QUARANTINED, .check = check_choice },
  { "purge", purge, "ID… | --all", 0, NEWS_ANY, "Remove quarantined items for good.", all_options,
    .variant = NEWS_STATE_QUARANTINED, .check = check_choice },
  { "apply", apply, "", 0, 0, "Apply today's rules to everything that is stored." },
  { NULL },
};

NEWS_COMMAND (quarantine, .usage = "list | show ID | release ID… | purge ID… | apply",
              .description =
                  "Review what the sensitive-word filter holds. The rules are in the file that\n"
                  "the setting filter.rules names: one word or phrase a line, word*, or\n"
                  "allow: phrase.",
              .actions = quarantine_actions);
