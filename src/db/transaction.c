/* Transactions and snapshots, and what the handle's modules hear of them. */

#include "db/checksums.h"
#include "db/handle.h"
#include "db/notify.h"
#include "db/write-lock.h"

static gint has_written;

static NewsModuleSlot
module_at (NewsStore *store, guint index)
{
  return g_array_index (store->modules, NewsModuleSlot, index);
}

static void
outdate_modules (NewsStore *store)
{
  store->outside_changes++;
  for (guint i = 0; i < store->modules->len; i++)
    if (module_at (store, i).module->outdate != NULL)
      module_at (store, i).module->outdate (module_at (store, i).state);
}

static void
notice_outside_commits (NewsStore *store)
{
  gint64 version = news_db_number (store, "PRAGMA data_version");
  if (version != store->data_version)
    outdate_modules (store);
  store->data_version = version;
}

gint64
news_store_outside_changes (NewsStore *store)
{
  if (!store->writing && store->readings == 0)
    notice_outside_commits (store);
  return store->outside_changes;
}

static void
start_snapshot (NewsStore *store)
{
  news_db_run (store, "BEGIN");
  notice_outside_commits (store);
}

/* Ends whatever transaction is open, fault or no fault. */
static void
end_transaction (NewsStore *store, const char *sql)
{
  g_autoptr (GError) fault = g_steal_pointer (&store->fault);
  if (!sqlite3_get_autocommit (store->connection))
    news_db_run (store, sql);
  g_clear_error (&store->fault);
  store->fault = g_steal_pointer (&fault);
}

void
news_store_begin_reading (NewsStore *store)
{
  if (store->readings++ == 0 && !store->writing)
    start_snapshot (store);
}

void
news_store_end_reading (NewsStore *store)
{
  if (--store->readings == 0 && !store->writing)
    end_transaction (store, "COMMIT");
}

static void
stop_writing (NewsStore *store)
{
  store->writing = FALSE;
  news_checksums_end (store);
  news_store_unlock (store);
  if (store->readings > 0)
    start_snapshot (store);
}

gboolean
news_store_begin (NewsStore *store, GError **error)
{
  g_return_val_if_fail (!store->writing, FALSE);
  if (!news_db_ok (store, error) || !news_store_lock (store, error))
    return FALSE;
  end_transaction (store, "COMMIT");
  store->writing = TRUE;
  news_db_run (store, "BEGIN IMMEDIATE");
  if (store->keeps_checksums)
    news_checksums_begin (store);
  notice_outside_commits (store);
  if (news_db_ok (store, error))
    return TRUE;
  news_store_rollback (store);
  return FALSE;
}

static void
flush_modules (NewsStore *store, gboolean first)
{
  for (guint i = 0; i < store->modules->len; i++)
    {
      NewsModuleSlot slot = module_at (store, i);
      if (slot.module->flush != NULL && slot.module->flushes_first == first)
        slot.module->flush (store, slot.state);
    }
}

void
news_store_flush (NewsStore *store)
{
  flush_modules (store, TRUE);
  flush_modules (store, FALSE);
  news_checksums_flush (store);
}

gboolean
news_store_commit (NewsStore *store, GError **error)
{
  news_store_flush (store);
  news_db_run (store, "COMMIT");
  if (!news_db_ok (store, error))
    {
      news_store_rollback (store);
      return FALSE;
    }
  for (guint i = 0; i < store->modules->len; i++)
    if (module_at (store, i).module->committed != NULL)
      module_at (store, i).module->committed (store, module_at (store, i).state);
  stop_writing (store);
  g_atomic_int_set (&has_written, TRUE);
  news_watch_notify (store->dir);
  return TRUE;
}

void
news_store_rollback (NewsStore *store)
{
  if (!store->writing)
    return;
  g_clear_error (&store->fault);
  end_transaction (store, "ROLLBACK");
  outdate_modules (store);
  stop_writing (store);
}

gboolean
news_store_finish (NewsStore *store, gboolean succeeded, GError **error)
{
  if (succeeded)
    return news_store_commit (store, error);
  news_store_rollback (store);
  return FALSE;
}

gboolean
news_store_process_has_written (void)
{
  return g_atomic_int_get (&has_written);
}
