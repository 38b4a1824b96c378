#include "ingest/upkeep/upgrade.h"

#include "blobs/upgrade.h"
#include "catalogue/enclosures.h"
#include "catalogue/holds.h"
#include "catalogue/speech-queue.h"
#include "catalogue/versions.h"
#include "db/db.h"
#include "ingest/filing/retraction.h"
#include "ingest/reindex.h"
#include "ingest/sources/secrets.h"
#include "ingest/upkeep/passes.h"
#include "users/upgrade.h"

/* An item whose text is damaged is left for `check` to report. */
static gboolean
reindex (NewsStore *store, NewsProgressFunc progress, GError **error)
{
  NewsReindexed totals;
  return news_reindex (store, progress, &totals, error);
}

/* Format 1 kept a version's path only in its record, and each text twice. It noted neither
 * enclosures nor recordings to transcribe. */
static gboolean
rewrite_records (NewsStore *store, gint64 first, gint64 end, GError **error)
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
      news_enclosures_note (store, version, record);
      news_speech_queue_follow (store, version, record);
    }
  return news_store_commit (store, error);
}

/* Release 0.2.0 filed wget's command line and log from a WARC file, with any password in them. It
 * named a record by its number in the archive. */
static gboolean
trash_crawler_records (NewsStore *store, GError **error)
{
  g_autoptr (NewsSet) items =
      news_db_set (store, "SELECT item FROM versions WHERE ref GLOB '[0-9]*.txt'");
  NEWS_SET_EACH (each, items)
    {
      NewsHold hold = { each.current_value, NEWS_STATE_TRASHED,
                        .reason = "a crawler's own record" };
      g_autoptr (NewsRecord) record = news_item_load_record (store, hold.item, NULL);
      if (record != NULL && g_str_has_prefix (record->url ?: "", "metadata://"))
        news_hold_put (store, &hold);
    }
  return news_db_ok (store, error);
}

/* In the order in which they run. Users see the names. */
static const NewsUpgradePass passes[] = {
  /* What is stored */
  { "uploads", news_blobs_upgrade },
  { "feeds' tokens", .whole = news_secrets_upgrade },
  { "saved queries", news_saved_queries_upgrade },
  { "records", .slice = rewrite_records, .table = "versions" },
  { "purged enclosures", .whole = news_complete_old_purges },

  /* What each item shows */
  { "ids", news_upgrade_decimal_ids },
  { "versions", .slice = news_upgrade_versions, .table = "items" },
  { "identities", .slice = news_upgrade_identities, .table = "items" },

  /* What is derived */
  { "crawlers' records", trash_crawler_records },
  { "what hidden items taught", news_retract_all },
  { "indexes", .whole = reindex },
  { "reprints", .whole = news_upgrade_reprints },
};

NewsUpgrade
news_upgrade_plan (void)
{
  return (NewsUpgrade){ passes, G_N_ELEMENTS (passes) };
}
