#include "users/upgrade.h"

#include "db/db.h"
#include "query/query.h"

static void
upgrade_table (NewsStore *store, const char *select, const char *update)
{
  g_autoptr (GPtrArray) queries = news_db_texts (store, select);
  for (guint i = 0; i < queries->len; i++)
    {
      const char *old = queries->pdata[i];
      g_autofree char *new = news_query_without_unknown_keys (old);
      if (!g_str_equal (old, new))
        news_db_run (store, update, old, new);
    }
}

gboolean
news_saved_queries_upgrade (NewsStore *store, GError **error)
{
  upgrade_table (store, "SELECT DISTINCT query FROM subscriptions",
                 "UPDATE subscriptions SET query = ?2 WHERE query = ?1");
  upgrade_table (store, "SELECT DISTINCT query FROM keywords",
                 "UPDATE OR REPLACE keywords SET query = ?2 WHERE query = ?1");
  return news_db_ok (store, error);
}
