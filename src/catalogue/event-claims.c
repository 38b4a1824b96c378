#include "catalogue/event-claims.h"

#include "base/fold.h"
#include "catalogue/derive.h"
#include "catalogue/events.h"
#include "db/db.h"

char *
news_event_key_of_name (const char *name)
{
  g_autofree char *folded = news_fold (name);
  return g_strconcat ("event:", folded, NULL);
}

void
news_event_claim (NewsStore *store, gint64 item, const char *name)
{
  g_autofree char *key = news_event_key_of_name (name);
  gint64 event = news_item_event (store, item);
  news_db_run (store,
               "INSERT OR IGNORE INTO event_claims"
               " SELECT item, ?2, ?3, iif(state = 0, event, 0) FROM items WHERE item = ?1",
               item, key, name);
  news_db_run (store, "INSERT OR IGNORE INTO event_keys VALUES (?1, ?2, 1)", key, event);
  news_event_pin (store, event);
  news_derive_event_later (store, event);
}

void
news_event_claims_void (NewsStore *store, gint64 item)
{
  news_db_run (store, "UPDATE event_claims SET name = NULL WHERE item = ?1", item);
}

void
news_event_claims_follow (NewsStore *store, gint64 item, gint64 event)
{
  news_db_run (store, "UPDATE event_claims SET event = ?2 WHERE item = ?1", item, event);
}

char *
news_event_claimed_name (NewsStore *store, gint64 event, const char *present)
{
  return news_db_text (
      store,
      "SELECT coalesce((SELECT name FROM event_claims WHERE event = ?1 AND name = ?2),"
      " (SELECT min(name) FROM event_claims WHERE event = ?1))",
      event, present);
}

gboolean
news_event_claims_recover (NewsStore *store, gint64 event, const char *name)
{
  gboolean is_stated = FALSE;
  g_autofree char *key = news_event_key_of_name (name);
  g_autoptr (NewsRows) versions = news_db_query (
      store, "SELECT item, versions.version FROM items JOIN versions USING (item) WHERE event = ?1",
      event);
  while (news_rows_next (versions))
    {
      g_autoptr (NewsRecord) record =
          news_version_load (store, news_rows_number (versions, 1), NULL);
      g_autofree char *its_key =
          record != NULL && record->event != NULL ? news_event_key_of_name (record->event) : NULL;
      if (g_strcmp0 (its_key, key) != 0)
        continue;
      news_event_claim (store, news_rows_number (versions, 0), record->event);
      is_stated |= g_str_equal (record->event, name);
    }
  if (is_stated)
    news_db_run (store, "UPDATE event_keys SET stated = 1 WHERE key = ?1", key);
  return is_stated;
}
