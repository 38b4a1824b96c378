/* Changes to many items at once, by query or by name, and the drops. */
#include "ingest/mending.h"

#include "catalogue/bulk-changes.h"
#include "catalogue/drops.h"
#include "catalogue/name-rules.h"
#include "http/api/views.h"
#include "http/routes.h"

#define DROPS_SHOWN 20
#define MOST_DROPS 1000

static json_t *
bulk_json (const NewsBulk *bulk)
{
  return json_pack ("{sI si so so* so*}", "items",
                    (json_int_t) roaring_bitmap_get_cardinality (bulk->items), "changed",
                    (int) bulk->changed, "change",
                    bulk->change != 0 ? json_integer (bulk->change) : json_null (), "quarantined",
                    bulk->quarantined > 0 ? json_integer (bulk->quarantined) : NULL, "left",
                    bulk->left > 0 ? json_integer (bulk->left) : NULL);
}

/* With no @assignments, it trashes. */
static gboolean
run (NewsStore *store, NewsBulk *bulk, const char *const *assignments, GError **error)
{
  return assignments != NULL ? news_bulk_edit (store, bulk, assignments, error)
                             : news_bulk_trash (store, bulk, error);
}

/* A dry run comes first. If it does not give the request's `seen`, nothing is changed. */
static gboolean
change_items (NewsWebRequest *request, const char *const *assignments, GError **error)
{
  NewsStore *store = request->store;
  const char *seen = news_request_text (request, "seen");
  g_autoptr (NewsSet) older = news_seen_range (store, seen, error);
  g_auto (NewsBulk) trial = { .is_dry_run = TRUE, .within = older };
  if (older == NULL || (trial.query = news_request_need (request, "query", error)) == NULL
      || !run (store, &trial, assignments, error))
    return FALSE;
  g_autofree char *found = news_seen_format (older, trial.items);
  if (seen != NULL && !g_str_equal (seen, found))
    return news_refuse (error, MHD_HTTP_CONFLICT,
                        "The query no longer finds the items of the preview. Nothing was changed");

  if (news_request_text (request, "except") != NULL)
    {
      g_autoptr (NewsSet) spared =
          news_set_take_numbers (news_request_numbers (request, "except", news_item_find, error));
      if (spared == NULL)
        return FALSE;
      roaring_bitmap_andnot_inplace (trial.items, spared);
    }
  if (news_request_flag (request, "dry_run"))
    {
      json_t *answer = bulk_json (&trial);
      json_object_set_new (answer, "seen", json_string (found));
      return news_reply_json (request, answer);
    }
  g_auto (NewsBulk) bulk = { trial.query, .within = trial.items };
  return run (store, &bulk, assignments, error) && news_reply_json (request, bulk_json (&bulk));
}

gboolean
news_patch_items (NewsWebRequest *request, GError **error)
{
  g_auto (GStrv) assignments =
      news_request_assignments (request, "query dry_run seen except", error);
  return assignments != NULL && change_items (request, (const char *const *) assignments, error);
}

gboolean
news_delete_items (NewsWebRequest *request, GError **error)
{
  return change_items (request, NULL, error);
}

gboolean
news_get_changes (NewsWebRequest *request, GError **error)
{
  return news_reply_list (request, "changes", news_bulk_changes_json (request->store, error));
}

gboolean
news_delete_change (NewsWebRequest *request, GError **error)
{
  g_auto (NewsBulk) bulk = { 0 };
  if (!g_ascii_string_to_signed (request->values[0], 10, 1, G_MAXINT64, &bulk.change, NULL))
    return news_fail (error, NEWS_ERROR_NOT_FOUND, "There is no such change");
  return news_bulk_undo (request->store, &bulk, error)
         && news_reply_json (request, bulk_json (&bulk));
}

gboolean
news_get_name_rules (NewsWebRequest *request, GError **error)
{
  return news_reply_list (request, "rules",
                          news_name_rules_json (request->store, NEWS_FACET_NONE, error));
}

gboolean
news_post_name_rule (NewsWebRequest *request, GError **error)
{
  guint action, count;
  NewsFacet facet = news_names_kind (request->values[0], error);
  if (facet == NEWS_FACET_NONE
      || !news_choose ("The action", request->values[1], news_names_actions, &action, error))
    return FALSE;
  const char *name = news_request_need (request, "name", error);
  gboolean has_target = action == NEWS_NAMES_MERGE || action == NEWS_NAMES_RENAME;
  const char *target = name != NULL && has_target ? news_request_need (request, "to", error) : NULL;
  if (name == NULL || (has_target && target == NULL))
    return FALSE;
  const char *names[] = { action == NEWS_NAMES_MERGE ? target : name,
                          action == NEWS_NAMES_MERGE ? name : target, NULL };
  return news_names_mend (request->store, action, facet, names, &count, error)
         && news_reply_json (request, json_pack ("{si}", "items", (int) count));
}

gboolean
news_get_drops (NewsWebRequest *request, GError **error)
{
  guint limit = DROPS_SHOWN;
  return news_request_number (request, "limit", 1, MOST_DROPS, &limit, error)
         && news_reply_list (request, "drops", news_drops_json (request->store, limit, error));
}
