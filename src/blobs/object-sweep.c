#include "blobs/object-sweep.h"

#include "blobs/blobs.h"
#include "blobs/owned-prefixes.h"
#include "blobs/upload-batches.h"
#include "db/db.h"
#include "db/replication.h"

#include <unistd.h>

#define DOOMED_AT_ONCE 500
#define REPLICA_PATIENCE (30 * G_TIME_SPAN_SECOND)

/* A doomed object goes with its row, since a copy of the store may have claimed it. */
static gboolean
has_row (const char *url, gpointer store)
{
  return news_db_number (store,
                         "SELECT 1 FROM objects WHERE url = ?1"
                         " UNION ALL SELECT 1 FROM doomed_objects WHERE url = ?1",
                         url)
         || news_db_has_fault (store);
}

static gboolean
remove_doomed (NewsStore *store, NewsS3 *s3, const char *owned_prefix, GError **error)
{
  for (;;)
    {
      g_autoptr (GPtrArray) urls = news_db_texts (
          store, "SELECT url FROM doomed_objects WHERE " NEWS_IN_OWNED_PREFIX " LIMIT ?2",
          owned_prefix, DOOMED_AT_ONCE);
      if (urls->len == 0)
        return news_db_ok (store, error);
      /* Else a standby could be promoted with rows whose objects are gone. */
      if (!news_replication_wait (news_store_dir (store), REPLICA_PATIENCE, error)
          || !news_owned_prefix_check_claims (store, s3, owned_prefix, FALSE, error))
        return FALSE;
      for (guint i = 0; i < urls->len; i++)
        if (!news_s3_erase (s3, urls->pdata[i], error))
          return FALSE;
      if (!news_store_begin (store, error))
        return FALSE;
      for (guint i = 0; i < urls->len; i++)
        news_db_run (store, "DELETE FROM doomed_objects WHERE url = ?1", (char *) urls->pdata[i]);
      if (!news_store_commit (store, error))
        return FALSE;
    }
}

static gboolean
sweep_upload_batch (NewsStore *store, NewsS3 *s3, const char *marker, GError **error)
{
  g_autofree char *prefix = g_file_read_link (marker, NULL);
  g_autofree char *owned_prefix =
      prefix != NULL && news_s3_is_url (prefix) ? news_owned_prefix_of (prefix) : NULL;
  gboolean is_ours = owned_prefix != NULL && news_owned_prefix_is_own (store, owned_prefix);
  if ((is_ours
       && !(news_owned_prefix_check_claims (store, s3, owned_prefix, TRUE, error)
            && news_s3_remove_all (s3, prefix, has_row, store, NULL, error)))
      || !news_db_ok (store, error))
    return FALSE;
  unlink (marker);
  return TRUE;
}

gboolean
news_objects_claim (NewsStore *store, NewsS3 *s3, GError **error)
{
  /* A standby drops what its primary drops, so it must not keep that from being removed. */
  if (news_store_is_standby (news_store_dir (store)))
    return TRUE;
  g_autoptr (GPtrArray) owned_prefixes = news_owned_prefixes (store);
  for (guint i = 0; i < owned_prefixes->len; i++)
    if (!news_owned_prefix_is_own (store, owned_prefixes->pdata[i])
        && !news_owned_prefix_settle_claim (store, s3, owned_prefixes->pdata[i], error))
      return FALSE;
  return news_db_ok (store, error);
}

gboolean
news_objects_sweep (NewsStore *store, NewsS3Patience patience, GError **error)
{
  g_autoptr (GPtrArray) markers = news_upload_batches_closed (store);
  g_autoptr (GPtrArray) owned_prefixes = news_owned_prefixes (store);
  if (markers->len + owned_prefixes->len == 0)
    return news_db_ok (store, error);

  g_autoptr (NewsS3) s3 = news_s3_new (news_store_settings (store), patience);
  gboolean swept = news_objects_claim (store, s3, error);
  for (guint i = 0; swept && i < markers->len; i++)
    swept = sweep_upload_batch (store, s3, markers->pdata[i], error);
  for (guint i = 0; swept && i < owned_prefixes->len; i++)
    swept = !news_owned_prefix_is_own (store, owned_prefixes->pdata[i])
            || remove_doomed (store, s3, owned_prefixes->pdata[i], error);
  return swept;
}

typedef struct
{
  NewsStore *store;
  const char *prefix;
} Sweep;

/* An upload batch closes only after its rows are committed, so the row is looked for again last. */
static gboolean
is_wanted (const char *url, gpointer data)
{
  const Sweep *sweep = data;
  const char *rest = url + strlen (sweep->prefix);
  g_autofree char *id = g_strndup (rest, strcspn (rest, "/"));
  return g_str_equal (id, NEWS_CLAIMS) || has_row (url, sweep->store)
         || news_upload_batch_is_open (sweep->store, id) || has_row (url, sweep->store);
}

gboolean
news_objects_sweep_all (NewsStore *store, guint64 *removed, GError **error)
{
  if (!news_store_check_is_primary (news_store_dir (store), error))
    return FALSE;
  /* This also closes the upload batches of dead processes. */
  g_autofree char *scratch = news_blobs_scratch_dir (store, error);
  if (scratch == NULL)
    return FALSE;
  g_autoptr (NewsS3) s3 = news_s3_new (news_store_settings (store), NEWS_S3_PATIENT);
  g_autoptr (GPtrArray) owned_prefixes = news_owned_prefixes (store);
  g_autofree char *current = news_store_uses_s3 (store) ? news_owned_prefix_current (store) : NULL;
  if (current != NULL
      && !g_ptr_array_find_with_equal_func (owned_prefixes, current, g_str_equal, NULL))
    g_ptr_array_add (owned_prefixes, g_steal_pointer (&current));
  for (guint i = 0; i < owned_prefixes->len; i++)
    {
      const char *owned_prefix = owned_prefixes->pdata[i];
      if (news_owned_prefix_is_own (store, owned_prefix)
          && !(news_owned_prefix_check_claims (store, s3, owned_prefix, TRUE, error)
               && news_s3_remove_all (s3, owned_prefix, is_wanted, &(Sweep){ store, owned_prefix },
                                      removed, error)))
        return FALSE;
    }
  return news_objects_sweep (store, NEWS_S3_PATIENT, error);
}

gboolean
news_objects_count (NewsStore *store, NewsObjectCounts *counts, GError **error)
{
  *counts = (NewsObjectCounts){ news_db_number (store, "SELECT count(*) FROM objects"),
                                news_db_number (store, "SELECT sum(size) FROM objects"),
                                news_db_number (store, "SELECT count(*) FROM doomed_objects") };
  g_autoptr (GPtrArray) owned_prefixes = news_owned_prefixes (store);
  for (guint i = 0; i < owned_prefixes->len; i++)
    {
      const char *owned_prefix = owned_prefixes->pdata[i];
      if (news_owned_prefix_is_own (store, owned_prefix))
        continue;
      counts->foreign += news_db_number (
          store, "SELECT count(*) FROM objects WHERE " NEWS_IN_OWNED_PREFIX, owned_prefix);
      counts->foreign_doomed += news_db_number (
          store, "SELECT count(*) FROM doomed_objects WHERE " NEWS_IN_OWNED_PREFIX, owned_prefix);
    }
  return news_db_ok (store, error);
}
