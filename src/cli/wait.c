/* `wait`, and `accept`, which also waits. */
#include "cli/command.h"
#include "cli/progress.h"
#include "db/notify.h"
#include "ingest/inbox/client.h"
#include "ingest/pipeline/file-names.h"

static void
show_progress (guint64 left, gpointer data)
{
  guint64 *most_left = data;
  *most_left = MAX (*most_left, left);
  news_progress_update (*most_left - left, *most_left, left, "files left");
}

/* The name may be as `status` gives it, or a path through a mount. */
static gboolean
accept_file (NewsInboxClient *client, const char *operand, GError **error)
{
  g_autofree char *name = news_name_to_text (operand);
  g_autofree char *whole = g_canonicalize_filename (name, NULL);
  for (const char *at = whole; (at = strstr (at, "/inbox/")) != NULL; at++)
    if (news_inbox_client_accept (client, at + strlen ("/inbox/"), NULL))
      return TRUE;
  return news_inbox_client_accept (client, name, error);
}

/* `wait` is this with no files. */
static gboolean
accept_and_wait (NewsCall *call, GError **error)
{
  g_autoptr (NewsInboxClient) client = news_inbox_client_new (call->store_dir);
  for (guint i = 0; i < call->n_args; i++)
    {
      g_autoptr (GError) failure = NULL;
      if (!accept_file (client, call->args[i], &failure))
        news_call_complain (call, "%s", failure->message);
    }
  g_autoptr (json_t) report =
      news_inbox_client_wait (client, show_progress, &(guint64){ 0 }, error);
  news_progress_end ();
  if (report == NULL)
    return FALSE;
  news_watch_sync (call->store_dir);

  gsize index;
  const json_t *value;
  json_array_foreach (json_object_get (report, "incomplete"), index, value)
      news_warn ("inbox/%s stays as incomplete: %s", news_json_get_text (value, "file"),
                 news_json_get_text (value, "reason"));
  json_array_foreach (json_object_get (report, "problems"), index, value)
      news_call_complain (call, "%s", json_string_value (value));
  return TRUE;
}

NEWS_COMMAND (wait, accept_and_wait, "", 0, 0,
              "Returns when all that was dropped into the inbox is filed, rejected or "
              "reported as incomplete.\nWith no mount, it files what lies in the inbox "
              "itself. It fails if the store cannot take the files.");

NEWS_COMMAND (accept, accept_and_wait, "FILE…", 1, NEWS_ANY,
              "Files what the inbox holds as incomplete, just as it is, and waits for "
              "that.\n`newsfs status` lists such files.");
