#include "catalogue/provenance.h"

#include "catalogue/events.h"
#include "db/db.h"

GPtrArray *
news_version_renditions (NewsStore *store, gint64 version)
{
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT name FROM renditions WHERE version = ?1", version);
  while (news_rows_next (rows))
    g_ptr_array_add (names, g_strdup (news_rows_text (rows, 0)));
  return names;
}

gint64
news_version_arrived (NewsStore *store, gint64 version)
{
  return news_db_number (store, "SELECT arrived FROM versions WHERE version = ?1", version);
}

void
news_version_set_arrived (NewsStore *store, gint64 version, gint64 arrived)
{
  news_db_run (store, "UPDATE versions SET arrived = ?2 WHERE version = ?1", version, arrived);
}

char *
news_event_given_name (NewsStore *store, gint64 event)
{
  return news_db_text (store, "SELECT name FROM events WHERE event = ?1 AND named = ?2", event,
                       NEWS_NAMED_BY_USER);
}
