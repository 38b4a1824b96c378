#include "ingest/upkeep/upgrade.h"

#include "blobs/upgrade.h"
#include "catalogue/enclosures.h"
#include "catalogue/speech-queue.h"
#include "catalogue/versions.h"
#include "db/db.h"
#include "ingest/filing/retraction.h"
#include "ingest/reindex.h"
#include "ingest/sources/secrets.h"
#include "ingest/upkeep/old-crawls.h"
#include "ingest/upkeep/old-purges.h"
#include "ingest/upkeep/upgrade-versions.h"
#include "users/upgrade.h"

/* An item whose text is damaged is left for `check` to report. */
static gboolean
reindex (NewsStore *store, NewsProgressFunc progress, GError **error)
{
  NewsReindexed totals;
  return news_reindex (store, progress, &totals, error);
}

/* Format 1 kept a version's path only in its record, and each text twice. */
static gboolean
rewrite_records (NewsStore *store, gint64 first, gint64 end, gpointer data G_GNUC_UNUSED,
                 GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  for (gint64 version = first; version < end; version++)
    {
      g_autoptr (NewsRecord) record = news_version_load (store, version, NULL);
      if (record == NULL)
        continue;
      news_db_run (store, "UPDATE versions SET dropped_as = ?2 WHERE version = ?1", version,
                   record->name);
      news_version_set_record (store, version, record);
    }
  return news_store_commit (store, error);
}

/* In the order in which they run. Users see the names. */
static const NewsUpgradePass passes[] = {
  /* What is stored */
  { "uploads", news_blobs_upgrade },
  { "feeds' tokens", news_secrets_upgrade },
  { "saved queries", news_saved_queries_upgrade },
  { "enclosures", .slice = news_enclosures_upgrade, .last_sql = "SELECT max(version) FROM versions",
    .slice_size = 1024, .unit = "versions" },
  { "origins", .slice = rewrite_records, .last_sql = "SELECT max(version) FROM versions",
    .slice_size = 1024, .unit = "versions" },
  { "purged enclosures", news_complete_old_purges },

  /* What each item shows */
  { "ids", news_upgrade_decimal_ids },
  { "versions", .slice = news_upgrade_versions, .last_sql = "SELECT max(item) FROM items",
    .slice_size = 1024, .unit = "items" },
  { "identities", .slice = news_upgrade_identities, .last_sql = "SELECT max(item) FROM items",
    .slice_size = 1024, .unit = "items" },

  /* What is derived */
  { "crawlers' records", news_trash_crawler_records },
  { "what hidden items taught", news_retract_all },
  { "indexes", reindex },
  { "reprints", news_upgrade_reprints },
  { "recordings to transcribe", .slice = news_speech_queue_upgrade,
    .last_sql = "SELECT max(version) FROM versions", .slice_size = 16384, .unit = "versions" },
};

NewsUpgrade
news_upgrade_plan (void)
{
  return (NewsUpgrade){ passes, G_N_ELEMENTS (passes) };
}
