/* `replicate`, `standby` and `promote`: a second machine that can take this one's place. */

#include "base/files.h"
#include "cli/status.h"
#include "db/replication.h"
#include "replica/primary.h"
#include "replica/standby.h"

#define TICK (50 * G_TIME_SPAN_MILLISECOND)
#define WORRYING_SECONDS 60

static gboolean ends;

static const GOptionEntry options[] = {
  { "end", 0, 0, G_OPTION_ARG_NONE, &ends, "Erase the replica, and do without one", NULL },
  { NULL },
};

gboolean
news_status_replica (NewsStore *store, json_t *status, json_t *problems, GError **error)
{
  const char *dir = news_store_dir (store);
  g_autofree char *url = news_store_read_note (dir, NEWS_REPLICA_URL);
  if (url == NULL)
    return TRUE;
  gboolean is_standby = news_store_is_standby (dir);
  if (!is_standby && !news_store_check_is_primary (dir, error))
    return FALSE;
  gint64 time = is_standby ? news_primary_last_heartbeat (store)
                           : news_replication_uploaded_time (dir) / G_USEC_PER_SEC;
  json_object_set_new (status, "replica",
                       json_pack ("{so ss so}", "url", news_json_text (url), "role",
                                  is_standby ? "standby" : "primary", "as_of",
                                  time != 0 ? news_json_time (time) : json_null ()));
  const char *problem = NULL;
  if (!news_replication_is_locked (dir, NEWS_REPLICATION_RUNNING))
    problem = "`newsfs replicate` is not running, so the standby falls behind";
  else if (g_get_real_time () / G_USEC_PER_SEC - time > WORRYING_SECONDS)
    problem = is_standby ? "Nothing has come from the primary for over a minute; if it is gone, "
                           "run `newsfs promote`"
                         : "The replica is over a minute behind; `newsfs replicate` says why";
  if (problem != NULL)
    json_array_append_new (problems, json_string (problem));
  return TRUE;
}

static gboolean
replicate (NewsCall *call, GError **error)
{
  const char *url = call->args[0];
  g_autofree char *folder = g_build_filename (call->store_dir, NEWS_REPLICA_FOLDER, NULL);
  if (!news_store_is_standby (call->store_dir)
      && !news_store_has_file (call->store_dir, "catalogue.db"))
    return news_fail (error, NEWS_ERROR_NOT_FOUND,
                      "There is no store at %s; `newsfs standby` makes a standby there",
                      call->store_dir);
  if (!news_make_folder_durably (folder, error))
    return FALSE;
  if (news_replication_lock (call->store_dir, NEWS_REPLICATION_RUNNING) < 0)
    return news_fail (error, NEWS_ERROR_UNAVAILABLE, "`newsfs replicate` is already running on %s",
                      call->store_dir);
  if (ends)
    return news_call_store (call, error) != NULL && news_primary_end_replica (call->store, error);

  gint *should_stop = news_catch_signals (FALSE);
  if (news_store_is_standby (call->store_dir)
      && !news_standby_follow (call->store_dir, url, should_stop, error))
    return FALSE;
  return *should_stop
         || (news_call_store (call, error) != NULL
             && news_primary_replicate (call->store, url, should_stop, error));
}

NEWS_COMMAND (
    replicate, replicate, "[s3://BUCKET/PREFIX]", 0, 1,
    "Has Litestream copy the catalogue to S3 until it is interrupted. The store remembers\n"
    "the address. On a standby it follows that replica instead, until `newsfs promote`.",
    options, .flags = NEWS_LAZY_STORE);

static gboolean
make_standby (NewsCall *call, GError **error)
{
  return news_standby_create (call->store_dir, call->args[0], news_catch_signals (FALSE), error);
}

NEWS_COMMAND (standby, make_standby, "s3://BUCKET/PREFIX", 1, 1,
              "Makes a new store a read-only standby of the one that is replicated there.\n"
              "`newsfs replicate` then keeps it up to date. $AWS_ENDPOINT_URL names the service.",
              .flags = NEWS_LAZY_STORE);

static gboolean
promote (NewsCall *call, GError **error)
{
  if (!news_standby_ask_promotion (call->store_dir, error))
    return FALSE;
  /* If `replicate` is not running, or fails at it, the work is done here. */
  gboolean goes_on = TRUE;
  for (; goes_on && news_store_is_standby (call->store_dir); g_usleep (TICK))
    goes_on = news_replication_lock (call->store_dir, NEWS_REPLICATION_RUNNING) < 0
              || news_standby_follow (call->store_dir, NULL, &(gint){ FALSE }, error);
  news_standby_withdraw_promotion (call->store_dir);
  if (!goes_on)
    return FALSE;
  news_print ("This store is now the primary.\n");
  return TRUE;
}

NEWS_COMMAND (promote, promote, "", 0, 0,
              "Makes a standby the primary, with all that has reached the replica. Its\n"
              "mounts and servers take up their work, and the old primary is shut out.",
              .flags = NEWS_LAZY_STORE);
