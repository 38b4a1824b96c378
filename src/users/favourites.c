#include "users/favourites.h"

#include "users/shared.h"

static gboolean
is_visible (NewsStore *store, gint64 item, GError **error)
{
  g_auto (NewsEntry) entry = { 0 };
  return news_entry_load (store, item, &entry, error);
}

/* Runs a DELETE as a transaction of its own. */
static gboolean
remove_rows (NewsStore *store, const char *sql, const NewsArg *args, const char *if_none,
             GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  gboolean removed = news_db_run_args (store, sql, args) > 0;
  if (!removed)
    news_db_missing (store, error, "%s", if_none);
  return news_store_finish (store, removed, error);
}

static gboolean
is_favourite (NewsStore *store, const char *user, gint64 item)
{
  return news_db_number (store, "SELECT 1 FROM favourites WHERE item = ?2 AND +reader = ?1", user,
                         item);
}

gboolean
news_favourite_add (NewsStore *store, const char *user, gint64 item, GError **error)
{
  if (is_favourite (store, user, item))
    return is_visible (store, item, error);
  return news_favourite_add_named (store, user, item, NULL, NULL, error);
}

gboolean
news_favourite_add_named (NewsStore *store, const char *user, gint64 item, const char *name,
                          const char *target, GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  /* A name that is taken can be asked for only while its item is hidden. */
  news_db_run (store,
               "REPLACE INTO favourites (reader, item, at, name, target)"
               " SELECT ?1, ?2, unixepoch(), ?3, ?4 WHERE NOT EXISTS"
               " (SELECT 1 FROM favourites WHERE item = ?2 AND +reader = ?1 AND name IS ?3)",
               user, item, name, target);
  return news_store_finish (store, is_visible (store, item, error), error);
}

gboolean
news_favourite_remove (NewsStore *store, const char *user, gint64 item, GError **error)
{
  return remove_rows (store, "DELETE FROM favourites WHERE item = ?2 AND +reader = ?1",
                      NEWS_ARGS (user, item), "That item is not a favourite", error);
}

gboolean
news_favourite_remove_named (NewsStore *store, const char *user, gint64 item, const char *name,
                             GError **error)
{
  return remove_rows (store,
                      "DELETE FROM favourites WHERE item = ?2 AND +reader = ?1 AND name IS ?3",
                      NEWS_ARGS (user, item, name), "There is no such favourite", error);
}

static void
free_favourite (gpointer data)
{
  NewsFavourite *favourite = data;
  g_free (favourite->name);
  g_free (favourite->target);
  g_free (favourite);
}

GPtrArray *
news_favourites_list (NewsStore *store, const char *user, GError **error)
{
  g_autoptr (GPtrArray) favourites = g_ptr_array_new_with_free_func (free_favourite);
  g_autoptr (NewsRows) rows = news_db_query (
      store,
      "SELECT item, at, name, target, favourite FROM favourites"
      " CROSS JOIN items USING (item) WHERE reader = ?1 AND state = 0 ORDER BY favourite DESC",
      user);
  while (news_rows_next (rows))
    {
      NewsFavourite favourite = { news_rows_number (rows, 0), news_rows_number (rows, 1),
                                  g_strdup (news_rows_text (rows, 2)),
                                  g_strdup (news_rows_text (rows, 3)), news_rows_number (rows, 4) };
      g_ptr_array_add (favourites, g_memdup2 (&favourite, sizeof favourite));
    }
  return news_db_ok (store, error) ? g_steal_pointer (&favourites) : NULL;
}

GArray *
news_favourite_items (NewsStore *store, const char *user, GError **error)
{
  g_autoptr (GArray) items = news_db_numbers (
      store,
      "SELECT item FROM favourites CROSS JOIN items USING (item)"
      " WHERE reader = ?1 AND state = 0 GROUP BY +item ORDER BY max(favourite) DESC",
      user);
  return news_db_ok (store, error) ? g_steal_pointer (&items) : NULL;
}

gboolean
news_keyword_add (NewsStore *store, const char *user, const char *query, GError **error)
{
  return news_check_line ("The keyword", query, error) && news_check_query (query, error)
         && news_db_commit (store, error,
                            "INSERT OR IGNORE INTO keywords (reader, query) VALUES (?1, ?2)", user,
                            query);
}

gboolean
news_keyword_remove (NewsStore *store, const char *user, const char *query, GError **error)
{
  return remove_rows (store, "DELETE FROM keywords WHERE reader = ?1 AND query = ?2",
                      NEWS_ARGS (user, query), "That keyword is not saved", error);
}

static void
free_keyword (gpointer keyword)
{
  g_free (((NewsKeyword *) keyword)->query);
  g_free (keyword);
}

GPtrArray *
news_keywords_list (NewsStore *store, const char *user, GError **error)
{
  g_autoptr (GPtrArray) keywords = g_ptr_array_new_with_free_func (free_keyword);
  g_autoptr (NewsRows) rows = news_db_query (
      store, "SELECT keyword, query FROM keywords WHERE reader = ?1 ORDER BY keyword", user);
  while (news_rows_next (rows))
    {
      NewsKeyword keyword = { news_rows_number (rows, 0), g_strdup (news_rows_text (rows, 1)) };
      g_ptr_array_add (keywords, g_memdup2 (&keyword, sizeof keyword));
    }
  return news_db_ok (store, error) ? g_steal_pointer (&keywords) : NULL;
}
