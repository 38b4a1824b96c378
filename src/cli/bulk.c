/* The commands for many items at once: undo, names and drops. */
#include "cli/bulk.h"

#include "catalogue/bulk-changes.h"
#include "catalogue/drops.h"
#include "catalogue/holds.h"
#include "catalogue/name-rules.h"

NewsBulk news_given_bulk;

static const char *
items_word (guint64 count)
{
  return count == 1 ? "item" : "items";
}

gboolean
news_bulk_check (const NewsCall *call, gboolean has_ids, GError **error)
{
  if (has_ids == (news_given_bulk.query != NULL))
    return news_fail (error, NEWS_ERROR_USAGE, "Give either ids or --query; see `newsfs %s --help`",
                      call->name);
  return !has_ids || !news_given_bulk.is_dry_run
         || news_fail (error, NEWS_ERROR_USAGE, "--dry-run goes with --query");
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
news_bulk_report (NewsCall *call, const char *done, gboolean succeeded)
{
  const NewsBulk *bulk = &news_given_bulk;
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
print_change (json_t *change)
{
  news_print ("%u  %s  %u %s  %s --query '%s' %s\n", number_at (change, "change"),
              news_json_get_text (change, "time"), number_at (change, "items"),
              items_word (number_at (change, "items")), news_json_get_text (change, "command"),
              news_json_get_text (change, "query") ?: "…",
              news_json_get_text (change, "assignments") ?: "");
}

static gboolean lists;

static const GOptionEntry undo_options[] = {
  { "list", 0, 0, G_OPTION_ARG_NONE, &lists, "List the changes that can be taken back", NULL },
  { "dry-run", 0, 0, G_OPTION_ARG_NONE, &news_given_bulk.is_dry_run,
    "List the items, and change nothing", NULL },
  { NULL },
};

static gboolean
undo (NewsCall *call, GError **error)
{
  if (lists)
    return news_print_each (call, news_bulk_changes_json (call->store, error), print_change);
  if (call->as_json)
    return news_fail (error, NEWS_ERROR_USAGE, "--json goes with --list");
  if (call->n_args > 0
      && !g_ascii_string_to_signed (call->args[0], 10, 1, G_MAXINT64, &news_given_bulk.change,
                                    NULL))
    return news_fail (error, NEWS_ERROR_USAGE,
                      "\"%s\" is not the number of a change; see `newsfs undo --list`",
                      call->args[0]);
  return news_bulk_report (call, "put back", news_bulk_undo (call->store, &news_given_bulk, error));
}

NEWS_COMMAND (undo, undo, "[CHANGE] | --list", 0, 1,
              "Take back an `edit --query` or `rm --query`: the last, or the one with "
              "this number.\nThe items get the corrections that they had before. For "
              "names, see `newsfs names undo`.",
              undo_options, .flags = NEWS_TAKES_JSON);

static gboolean
mend_names (NewsCall *call, GError **error)
{
  NewsFacet facet = news_names_kind (call->args[0], error);
  guint count;
  if (facet == NEWS_FACET_NONE
      || !news_names_mend (call->store, call->command->variant, facet,
                           (const char *const *) call->args + 1, &count, error))
    return FALSE;
  news_print ("%u %s filed again\n", count, items_word (count));
  return TRUE;
}

static void
print_rule (json_t *rule)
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
  return (call->n_args == 0 || (facet = news_names_kind (call->args[0], error)) != 0)
         && news_print_each (call, news_name_rules_json (call->store, facet, error), print_rule);
}

static const NewsCommand actions[] = {
  { "merge", mend_names, "KIND NAME OTHER…", 2, NEWS_ANY, "File the others under the first name.",
    .variant = NEWS_NAMES_MERGE },
  { "rename", mend_names, "KIND OLD NEW", 2, NEWS_ANY,
    "Give a name another. A place stays where it is, unless NEW is a path.",
    .variant = NEWS_NAMES_RENAME },
  { "drop", mend_names, "KIND NAME…", 2, NEWS_ANY,
    "File nothing under these names. The items stay.", .variant = NEWS_NAMES_DROP },
  { "undo", mend_names, "KIND NAME…", 2, NEWS_ANY,
    "Take back the rule for each name that was merged away, renamed or dropped.",
    .variant = NEWS_NAMES_UNDO },
  { "list", list_rules, "[KIND]", 0, 1, "List the rules for names.", .flags = NEWS_TAKES_JSON },
  { NULL },
};

NEWS_COMMAND (names,
              .usage = "merge KIND NAME OTHER… | rename KIND OLD NEW | drop KIND NAME… | "
                       "undo KIND NAME… | list [KIND]",
              .description = "Mend names in every item, now and from now on.\n"
                             "KIND is person, organisation, place or source.",
              .actions = actions);

static void
print_drop (json_t *drop)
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

static int limit = 20;

static const GOptionEntry drops_options[] = {
  { "limit", 'n', 0, G_OPTION_ARG_INT, &limit, "At most N, or 0 for all (20)", "N" },
  { NULL },
};

static gboolean
list_drops (NewsCall *call, GError **error)
{
  return (limit >= 0 || news_fail (error, NEWS_ERROR_USAGE, "--limit takes 0 or more"))
         && news_print_each (call, news_drops_json (call->store, limit, error), print_drop);
}

NEWS_COMMAND (drops, list_drops, "", 0, 0,
              "List what each `add`, `import`, upload or burst into the inbox brought in, newest "
              "first.\n`newsfs search drop:ID` shows its items, and `newsfs rm --query drop:ID` "
              "undoes it.",
              drops_options, .flags = NEWS_TAKES_JSON);
