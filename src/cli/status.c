#include "cli/status.h"

#include "catalogue/counts.h"
#include "catalogue/holds.h"
#include "ingest/inbox/client.h"
#include "ingest/inbox/rejected.h"
#include "ingest/sources/feeds.h"
#include "ingest/sources/folder-watch.h"

#include <sys/statvfs.h>
#include <unistd.h>

#define LITTLE_SPACE (1024 * 1024)
#define LABEL_WIDTH 14

static void
set_count (json_t *object, const char *key, guint64 count)
{
  json_object_set_new (object, key, json_integer (count));
}

static gboolean
describe_disk (NewsStore *store, json_t *status, G_GNUC_UNUSED json_t *problems, GError **error)
{
  const char *dir = news_store_dir (store);
  struct statvfs disk;
  json_object_set_new (status, "store", news_json_text (dir));
  if (statvfs (dir, &disk) != 0)
    return news_fail_errno (error, "Cannot look at the store's disk");
  guint64 free_bytes = (guint64) disk.f_bavail * disk.f_frsize;
  set_count (status, "free_bytes", free_bytes);
  if (access (dir, W_OK) != 0)
    return news_fail_errno (error, "The store is read-only, so nothing can be filed");
  return free_bytes >= LITTLE_SPACE
         || news_fail (error, NEWS_ERROR_FULL,
                       "The store's disk is full; filing resumes when there is space");
}

static gboolean
describe_items (NewsStore *store, json_t *status, G_GNUC_UNUSED json_t *problems, GError **error)
{
  NewsCounts counts;
  if (!news_store_count (store, &counts, error))
    return FALSE;
  json_t *types = json_object ();
  for (NewsType type = 0; type < NEWS_N_TYPES; type++)
    set_count (types, news_type_name (type), counts.of_type[type]);
  set_count (status, "items", counts.items);
  json_object_set_new (status, "types", types);
  set_count (status, "copies", counts.copies);
  set_count (status, "events", counts.events);
  set_count (status, "trash", counts.hidden[NEWS_STATE_TRASHED]);
  set_count (status, "quarantine", counts.hidden[NEWS_STATE_QUARANTINED]);
  set_count (status, "embargoed", counts.hidden[NEWS_STATE_EMBARGOED]);
  set_count (status, "withdrawn", counts.hidden[NEWS_STATE_WITHDRAWN]);
  return TRUE;
}

/* Stories that are hidden only to be safe. Their ids let a user ask the agency. */
static gboolean
describe_doubts (NewsStore *store, json_t *status, G_GNUC_UNUSED json_t *problems, GError **error)
{
  g_autoptr (GPtrArray) holds = news_holds_in_doubt (store, error);
  json_t *list = json_array ();
  json_object_set_new (status, "undecided", list);
  for (guint i = 0; holds != NULL && i < holds->len; i++)
    {
      const NewsHold *hold = holds->pdata[i];
      g_autoptr (NewsRecord) record = news_item_load_record (store, hold->item, NULL);
      g_autofree char *reason = g_strconcat ("hidden because ", hold->reason, NULL);
      json_array_append_new (
          list, json_pack ("{ss so ss ss}", "id", news_item_id (store, hold->item).text, "ref",
                           news_json_text (record != NULL ? record->id : NULL), "state",
                           news_state_name (hold->state), "reason", reason));
    }
  return holds != NULL;
}

static gboolean
describe_inbox (NewsStore *store, json_t *status, json_t *problems, G_GNUC_UNUSED GError **error)
{
  set_count (status, "rejected", news_rejected_count (news_store_dir (store)));
  json_t *report = news_inbox_report (news_store_dir (store));
  json_array_extend (problems, json_object_get (report, "problems"));
  json_object_del (report, "problems");
  json_object_set_new (status, "inbox", report);
  return TRUE;
}

static const NewsStatusSection sections[] = {
  describe_disk,
  describe_items,
  describe_doubts,
  describe_inbox,
  news_feeds_describe,
  news_folder_watch_describe,
  news_status_subscriptions,
  news_status_speech,
  news_status_blobs,
  news_status_replica,
  news_status_cluster,
};

json_t *
news_status_json (NewsStore *store)
{
  json_t *status = json_object ();
  json_t *problems = json_array ();
  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      g_autoptr (GError) problem = NULL;
      if (!sections[i](store, status, problems, &problem))
        json_array_append_new (problems, news_json_text (problem->message));
    }
  json_object_set_new (status, "problems", problems);
  return status;
}

/* As text. */

static char *
text_of_scalar (const json_t *value)
{
  if (json_is_boolean (value))
    return g_strdup (json_is_true (value) ? "yes" : "no");
  if (json_is_null (value))
    return g_strdup ("-");
  if (json_is_string (value))
    return g_strdup (json_string_value (value));
  return json_dumps (value, JSON_ENCODE_ANY);
}

/* An object in a list is one line of its values. */
static void
print_element (json_t *element, int indent)
{
  g_autoptr (GPtrArray) texts = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  const char *key;
  const json_t *value;
  json_object_foreach (element, key, value) g_ptr_array_add (texts, text_of_scalar (value));
  if (texts->len == 0)
    g_ptr_array_add (texts, text_of_scalar (element));
  g_autofree char *line = g_strjoinv (": ", (char **) texts->pdata);
  news_print ("%*s%s\n", indent, "", line);
}

static void
print_object (json_t *object, int indent)
{
  const char *key;
  json_t *value;
  json_object_foreach (object, key, value)
  {
    g_autofree char *text = NULL;
    if (g_str_has_suffix (key, "_bytes"))
      text = g_format_size (json_integer_value (value));
    else if (json_is_array (value))
      text = g_strdup_printf ("%zu", json_array_size (value));
    else if (!json_is_object (value))
      text = text_of_scalar (value);
    int length = strlen (key) - (g_str_has_suffix (key, "_bytes") ? strlen ("_bytes") : 0);
    news_print ("%*s%-*.*s%s\n", indent, "", text != NULL ? LABEL_WIDTH - indent : 0, length, key,
                text ?: "");
    print_object (value, indent + 2);
    for (gsize i = 0; i < json_array_size (value); i++)
      print_element (json_array_get (value, i), indent + 2);
  }
}

static void
print_status (json_t *status)
{
  print_object (status, 0);
  if (json_array_size (json_object_get (json_object_get (status, "inbox"), "incomplete")) > 0)
    news_print ("\nFinish or remove an incomplete file, or take it as it is with "
                "`newsfs accept FILE`.\n");
}

static gboolean
show_status (NewsCall *call, GError **error G_GNUC_UNUSED)
{
  return news_print_one (call, news_status_json (call->store), print_status);
}

NEWS_COMMAND (status, show_status, "", 0, 0,
              "Shows what the store holds, what waits in the inbox and why, and any "
              "problem that needs you.",
              .flags = NEWS_TAKES_JSON);
