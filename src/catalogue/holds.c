#include "catalogue/holds.h"

#include "catalogue/derive.h"
#include "db/db.h"

#define SELECT_HOLDS "SELECT item, state, at, until, reason FROM holds"

void
news_hold_free (NewsHold *hold)
{
  if (hold != NULL)
    g_free (hold->reason);
  g_free (hold);
}

static NewsHold *
hold_in_row (NewsRows *rows)
{
  NewsHold hold = { news_rows_number (rows, 0), news_rows_number (rows, 1),
                    news_rows_number (rows, 2), news_rows_number (rows, 3),
                    g_strdup (news_rows_text (rows, 4)) };
  return g_memdup2 (&hold, sizeof hold);
}

const char *
news_state_name (NewsState state)
{
  static const char *const names[] = { "visible",   "trashed",   "quarantined",
                                       "embargoed", "withdrawn", "purged" };
  return names[MIN (state, NEWS_STATE_PURGED)];
}

NewsHold *
news_hold_load (NewsStore *store, gint64 item, NewsState state, GError **error)
{
  g_autoptr (NewsRows) rows =
      news_db_query (store, SELECT_HOLDS " WHERE item = ?1 AND state = ?2", item, state);
  if (news_rows_next (rows))
    return hold_in_row (rows);
  return news_db_missing (store, error, "There is no %s item %s", news_state_name (state),
                          news_item_id (store, item).text);
}

/* Takes @query. */
static GPtrArray *
holds_in_rows (NewsStore *store, NewsRows *query, GError **error)
{
  g_autoptr (NewsRows) rows = query;
  g_autoptr (GPtrArray) holds = g_ptr_array_new_with_free_func ((GDestroyNotify) news_hold_free);
  while (news_rows_next (rows))
    g_ptr_array_add (holds, hold_in_row (rows));
  return news_db_ok (store, error) ? g_steal_pointer (&holds) : NULL;
}

GPtrArray *
news_holds_list (NewsStore *store, NewsState state, GError **error)
{
  static const char sql[] = SELECT_HOLDS " WHERE state = ?1 ORDER BY item";
  return holds_in_rows (store, news_db_query (store, sql, state), error);
}

void
news_hold_put (NewsStore *store, const NewsHold *hold)
{
  news_db_run (store, "REPLACE INTO holds VALUES (?1, ?2, unixepoch(), nullif(?3, 0), ?4)",
               hold->item, hold->state, hold->until, hold->reason);
  news_derive_state (store, hold->item, 0);
}

gboolean
news_hold_lift (NewsStore *store, gint64 item, NewsState state)
{
  if (news_db_run (store, "DELETE FROM holds WHERE item = ?1 AND state = ?2", item, state) == 0)
    return FALSE;
  news_derive_state (store, item, 0);
  return TRUE;
}

static void
put_unless_there (NewsStore *store, gint64 item, NewsState state, gint64 until, const char *reason)
{
  if (!news_db_number (store,
                       "SELECT 1 FROM holds WHERE item = ?1 AND state = ?2"
                       " AND until IS nullif(?3, 0) AND reason IS ?4",
                       item, state, until, reason))
    news_hold_put (store, &(NewsHold){ item, state, 0, until, (char *) reason });
}

/* New holds come before old ones go, so that the item never shows in between. */
void
news_holds_follow (NewsStore *store, gint64 item, const NewsStanding *standing)
{
  if (standing->is_withdrawn)
    put_unless_there (store, item, NEWS_STATE_WITHDRAWN, 0, standing->withdrawal_doubt);
  gboolean is_embargoed = standing->embargo != 0 && !standing->is_withdrawn;
  if (is_embargoed)
    put_unless_there (store, item, NEWS_STATE_EMBARGOED, standing->embargo,
                      standing->embargo_doubt);
  else
    news_hold_lift (store, item, NEWS_STATE_EMBARGOED);
  if (!standing->is_withdrawn)
    news_hold_lift (store, item, NEWS_STATE_WITHDRAWN);
}

GPtrArray *
news_holds_in_doubt (NewsStore *store, GError **error)
{
  static const char sql[] = SELECT_HOLDS " WHERE state IN (?1, ?2) AND reason != '' ORDER BY item";
  return holds_in_rows (
      store, news_db_query (store, sql, NEWS_STATE_EMBARGOED, NEWS_STATE_WITHDRAWN), error);
}

gint64
news_holds_next_end (NewsStore *store)
{
  return news_db_number (
      store, "SELECT min(at) FROM (SELECT min(until) AS at FROM holds WHERE until IS NOT NULL UNION"
             " ALL SELECT min(withdraws_at) FROM standings WHERE withdraws_at IS NOT NULL)");
}

gboolean
news_holds_end_due (NewsStore *store, GError **error)
{
  gint64 now = g_get_real_time () / G_USEC_PER_SEC, next = news_holds_next_end (store);
  if (next == 0 || next > now)
    return news_db_ok (store, error);
  if (!news_store_begin (store, error))
    return FALSE;
  g_autoptr (GArray) withdrawn = news_db_numbers (
      store, "UPDATE standings SET withdraws_at = NULL WHERE withdraws_at <= ?1 RETURNING item",
      now);
  for (guint i = 0; i < withdrawn->len; i++)
    news_holds_follow (store, g_array_index (withdrawn, gint64, i),
                       &(NewsStanding){ .is_withdrawn = TRUE });
  g_autoptr (GArray) items =
      news_db_numbers (store, "SELECT item FROM holds WHERE until <= ?1", now);
  for (guint i = 0; i < items->len; i++)
    news_hold_lift (store, g_array_index (items, gint64, i), NEWS_STATE_EMBARGOED);
  return news_store_commit (store, error);
}
