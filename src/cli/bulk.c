/* The commands for many items at once: undo, names and drops. */
#include "cli/bulk.h"

#include "catalogue/bulk-changes.h"
#include "catalogue/drops.h"
#include "catalogue/holds.h"
#include "catalogue/name-rules.h"

#define DROPS_SHOWN 20

static const char *
items_word (guint64 count)
{
  return count == 1 ? "item" : "items";
}

gboolean
news_bulk_begin (NewsCall *call, NewsBulk *bulk, const char *query, gboolean has_ids,
                 GError **error)
{
  bulk->query = query;
  if (has_ids == (query != NULL))
    return news_fail (error, NEWS_ERROR_USAGE, "Give either ids or --query; see `newsfs %s --help`",
                      call->name);
  if (has_ids && bulk->is_dry_run)
    return news_fail (error, NEWS_ERROR_USAGE, "--dry-run goes with --query");
  return news_call_store (call, error) != NULL;
}

static void
list_items (NewsStore *store, const NewsSet *items)
{
  news_store_begin_reading (store);
  NEWS_SET_EACH (each, items)
    {
      g_auto (NewsEntry) entry = { 0 };
      if (!news_entry_load_any (store, each.current_value, &entry, NULL))
        continue;
      g_autoptr (NewsHold) hold = news_hold_load (store, entry.item, NEWS_STATE_QUARANTINED, NULL);
      gboolean may_show = entry.state <= NEWS_STATE_TRASHED && hold == NULL;
      news_print ("%s  %s\n", news_item_id (store, entry.item).text,
                  may_show ? entry.title : "(hidden)");
    }
  news_store_end_reading (store);
}

gboolean
news_bulk_report (NewsCall *call, const NewsBulk *bulk, const char *done, gboolean succeeded)
{
  if (bulk->is_dry_run && succeeded)
    {
      guint64 count = roaring_bitmap_get_cardinality (bulk->items);
      list_items (call->store, bulk->items);
      g_printerr ("%" G_GUINT64_FORMAT " %s would be %s\n", count, items_word (count), done);
    }
  if (bulk->is_dry_run || (!succeeded && bulk->changed == 0))
    return succeeded;
  g_autofree char *way_back =
      bulk->change != 0 && bulk->query != NULL
          ? g_strdup_printf ("; `newsfs undo %" G_GINT64_FORMAT "` takes that back", bulk->change)
          : NULL;
  news_print ("%u %s %s%s\n", bulk->changed, items_word (bulk->changed), done, way_back ?: "");
  if (bulk->quarantined > 0)
    news_warn ("As corrected, %u match the filter, and are now in quarantine", bulk->quarantined);
  if (bulk->left > 0)
    news_warn ("Changed again since, and left with the later values: %u", bulk->left);
  return succeeded;
}

static guint
number_at (const json_t *object, const char *key)
{
  return news_json_get_number (object, key);
}

static void
print_change (const json_t *change)
{
  news_print ("%u  %s  %u %s  %s --query '%s' %s\n", number_at (change, "change"),
              news_json_get_text (change, "time"), number_at (change, "items"),
              items_word (number_at (change, "items")), news_json_get_text (change, "command"),
              news_json_get_text (change, "query") ?: "…",
              news_json_get_text (change, "assignments") ?: "");
}

gboolean
news_command_undo (NewsCall *call, GError **error)
{
  g_auto (NewsBulk) bulk = { 0 };
  gboolean lists = FALSE;
  const GOptionEntry options[] = {
    { "list", 0, 0, G_OPTION_ARG_NONE, &lists, "List the changes that can be taken back", NULL },
    { "dry-run", 0, 0, G_OPTION_ARG_NONE, &bulk.is_dry_run, "List the items, and change nothing",
      NULL },
    NEWS_JSON_OPTION (call->as_json),
    { NULL },
  };
  if (!news_call_parse (call, options, "[CHANGE] | --list",
                        "Take back an `edit --query` or `rm --query`: the last, or the one with "
                        "this number.\nThe items get the corrections that they had before. For "
                        "names, see `newsfs names undo`.",
                        0, 1, error)
      || news_call_store (call, error) == NULL)
    return FALSE;
  if (lists)
    return news_print_each (call, news_bulk_changes_json (call->store, error), print_change);
  if (call->as_json)
    return news_fail (error, NEWS_ERROR_USAGE, "--json goes with --list");
  if (call->n_args > 0
      && !g_ascii_string_to_signed (call->args[0], 10, 1, G_MAXINT64, &bulk.change, NULL))
    return news_fail (error, NEWS_ERROR_USAGE,
                      "\"%s\" is not the number of a change; see `newsfs undo --list`",
                      call->args[0]);
  gboolean undone = news_bulk_undo (call->store, &bulk, error);
  return news_bulk_report (call, &bulk, "put back", undone);
}

static gboolean
mend_names (NewsCall *call, NewsNamesAction action, const char *usage, const char *description,
            GError **error)
{
  if (!news_call_parse (call, NULL, usage, description, 2, G_MAXUINT, error))
    return FALSE;
  NewsFacet facet = news_names_kind (call->args[0], error);
  guint count;
  if (facet == NEWS_FACET_NONE || news_call_store (call, error) == NULL
      || !news_names_mend (call->store, action, facet, (const char *const *) call->args + 1, &count,
                           error))
    return FALSE;
  news_print ("%u %s filed again\n", count, items_word (count));
  return TRUE;
}

static gboolean
merge_names (NewsCall *call, GError **error)
{
  return mend_names (call, NEWS_NAMES_MERGE, "KIND NAME OTHER…",
                     "File the others under the first name.", error);
}

static gboolean
rename_name (NewsCall *call, GError **error)
{
  return mend_names (call, NEWS_NAMES_RENAME, "KIND OLD NEW",
                     "Give a name another. A place stays where it is, unless NEW is a path.",
                     error);
}

static gboolean
drop_names (NewsCall *call, GError **error)
{
  return mend_names (call, NEWS_NAMES_DROP, "KIND NAME…",
                     "File nothing under these names. The items stay.", error);
}

static gboolean
undo_rules (NewsCall *call, GError **error)
{
  return mend_names (call, NEWS_NAMES_UNDO, "KIND NAME…",
                     "Take back the rule for each name that was merged away, renamed or dropped.",
                     error);
}

static void
print_rule (const json_t *rule)
{
  const char *target = news_json_get_text (rule, "becomes");
  news_print ("%-12s  %s %s%s  (%u %s)\n", news_json_get_text (rule, "kind"),
              news_json_get_text (rule, "name"), target != NULL ? "-> " : "is dropped",
              target ?: "", number_at (rule, "items"), items_word (number_at (rule, "items")));
}

static gboolean
list_rules (NewsCall *call, GError **error)
{
  NewsFacet facet = NEWS_FACET_NONE;
  return news_call_parse_listing (call, "[KIND]", "List the rules for names.", 0, 1, error)
         && (call->n_args == 0 || (facet = news_names_kind (call->args[0], error)) != 0)
         && news_print_each (call, news_name_rules_json (call->store, facet, error), print_rule);
}

gboolean
news_command_names (NewsCall *call, GError **error)
{
  static const NewsAction actions[] = {
    { "merge", merge_names }, { "rename", rename_name }, { "drop", drop_names },
    { "undo", undo_rules },   { "list", list_rules },    { NULL },
  };
  return news_call_action (call, actions,
                           "merge KIND NAME OTHER… | rename KIND OLD NEW | drop KIND NAME… | "
                           "undo KIND NAME… | list [KIND]",
                           "Mend names in every item, now and from now on.\n"
                           "KIND is person, organisation, place or source.",
                           error);
}

static void
print_drop (const json_t *drop)
{
  g_autoptr (GString) counts = g_string_new (NULL);
  g_string_printf (counts, "%u %s", number_at (drop, "items"),
                   items_word (number_at (drop, "items")));
  static const char *const others[] = { "copies", "trashed", "held" };
  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    if (number_at (drop, others[i]) > 0)
      g_string_append_printf (counts, ", %u %s", number_at (drop, others[i]),
                              i == 0 && number_at (drop, others[i]) == 1 ? "copy" : others[i]);
  news_print ("%-5s %s  %-6s  %s  %s\n", news_json_get_text (drop, "id"),
              news_json_get_text (drop, "time"), news_json_get_text (drop, "way"), counts->str,
              news_json_get_text (drop, "first_file") ?: "");
}

gboolean
news_command_drops (NewsCall *call, GError **error)
{
  int limit = DROPS_SHOWN;
  const GOptionEntry options[] = {
    { "limit", 'n', 0, G_OPTION_ARG_INT, &limit, "At most N, or 0 for all (20)", "N" },
    NEWS_JSON_OPTION (call->as_json),
    { NULL },
  };
  return news_call_parse (
             call, options, "",
             "List what each `add`, `import`, upload or burst into the inbox brought in, newest "
             "first.\n`newsfs search drop:ID` shows its items, and `newsfs rm --query drop:ID` "
             "undoes it.",
             0, 0, error)
         && (limit >= 0 || news_fail (error, NEWS_ERROR_USAGE, "--limit takes 0 or more"))
         && news_call_store (call, error) != NULL
         && news_print_each (call, news_drops_json (call->store, limit, error), print_drop);
}
