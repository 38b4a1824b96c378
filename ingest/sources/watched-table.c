#include "ingest/sources/watched-table.h"

#include "db/db.h"

#define PROBLEMS_SHOWN 10

GHashTable *
news_watched_stamps (NewsStore *store, const char *folder, GError **error)
{
  g_autoptr (GHashTable) stamps = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT path, stamp FROM watched_files WHERE folder = ?1", folder);
  while (news_rows_next (rows))
    g_hash_table_insert (stamps, g_strdup (news_rows_text (rows, 0)),
                         g_strdup (news_rows_text (rows, 1)));
  return news_db_ok (store, error) ? g_steal_pointer (&stamps) : NULL;
}

void
news_watched_put (NewsStore *store, const char *folder, const char *path, const char *stamp,
                  const char *problem)
{
  news_db_run (store, "REPLACE INTO watched_files VALUES (?1, ?2, ?3, unixepoch(), ?4)", folder,
               path, stamp, problem);
}

void
news_watched_forget (NewsStore *store, const char *folder, const char *path)
{
  news_db_run (store, "DELETE FROM watched_files WHERE folder = ?1 AND path = ?2", folder, path);
}

gboolean
news_watched_describe (NewsStore *store, const char *folder, json_t *summary, json_t *problems,
                       GError **error)
{
  g_autoptr (NewsRows) counts = news_db_query (
      store, "SELECT count(*), count(problem), max(at) FROM watched_files WHERE folder = ?1",
      folder);
  if (news_rows_next (counts))
    {
      gint64 last = news_rows_number (counts, 2);
      json_object_set_new (summary, "files", json_integer (news_rows_number (counts, 0)));
      json_object_set_new (summary, "unread", json_integer (news_rows_number (counts, 1)));
      json_object_set_new (summary, "last_file", last != 0 ? news_json_time (last) : json_null ());
    }
  g_autoptr (NewsRows) unread =
      news_db_query (store,
                     "SELECT folder || '/' || path || ': ' || problem FROM watched_files"
                     " WHERE folder = ?1 AND problem IS NOT NULL ORDER BY at DESC LIMIT ?2",
                     folder, PROBLEMS_SHOWN);
  while (news_rows_next (unread))
    json_array_append_new (problems, news_json_text (news_rows_text (unread, 0)));
  return news_db_ok (store, error);
}
