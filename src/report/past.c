#include "report/past.h"

#include "catalogue/history.h"
#include "catalogue/tag-sets.h"
#include "db/db.h"
#include "query/conditions.h"
#include "query/days.h"

#include <time.h>

#define LAST_SECOND (24 * 3600 - 1)

static gboolean
parse_moment (const char *text, gint64 *moment, GError **error)
{
  NewsDays days;
  NewsDate date = { 0 };
  if (!news_date_parse (text, "ask", &date, NULL) && news_days_parse (text, &days))
    {
      days = news_days_resolve (days);
      date = (NewsDate){ .day = days.first == days.last ? days.first : 0 };
    }
  if (date.day == 0)
    return news_fail (error, NEWS_ERROR_USAGE,
                      "--as-of takes a day (2024-03-02, yesterday) or a time "
                      "(2024-03-02T08:15:00+08:00), not \"%s\"",
                      text);

  struct tm local = { .tm_year = date.day / 10000 - 1900,
                      .tm_mon = date.day / 100 % 100 - 1,
                      .tm_mday = date.day % 100,
                      .tm_isdst = -1 };
  int second = date.has_time ? date.second : LAST_SECOND;
  local.tm_hour = second / 3600;
  local.tm_min = second / 60 % 60;
  local.tm_sec = second % 60;
  *moment = date.has_time && date.has_zone ? news_date_to_unix (&date) : mktime (&local);
  return TRUE;
}

/* Adds @item to @items as it stood at the moment, if it was visible. */
static void
recall (NewsStore *store, NewsPast *past, guint32 item, GArray *items)
{
  g_autoptr (NewsRows) row =
      news_db_query (store,
                     "SELECT state, event, copies, tags,"
                     " NOT EXISTS (SELECT 1 FROM items WHERE item = ?1 AND state <= ?3),"
                     " EXISTS (SELECT 1 FROM versions WHERE item = ?1 AND arrived > ?2)"
                     " OR EXISTS (SELECT 1 FROM corrections WHERE item = ?1 AND at > ?2"
                     "            AND +field IN ('title', 'abstract', 'body'))"
                     " FROM history WHERE item = ?1 AND at <= ?2 ORDER BY change DESC",
                     item, past->moment, NEWS_STATE_TRASHED);
  if (!news_rows_next (row) || news_rows_number (row, 0) != NEWS_STATE_VISIBLE)
    return;

  g_autoptr (GArray) tags = news_rows_tags (row, 3);
  NewsPastItem then = { item, news_rows_number (row, 1), news_rows_number (row, 2), past->tags->len,
                        tags->len };
  g_array_append_val (items, then);
  for (guint i = 0; i < tags->len; i++)
    g_array_append_vals (past->tags, &(guint32){ g_array_index (tags, gint64, i) }, 1);
  roaring_bitmap_add (past->visible, item);
  if (news_rows_number (row, 4))
    roaring_bitmap_add (past->withheld, item);
  if (news_rows_number (row, 5))
    roaring_bitmap_add (past->reworded, item);
}

NewsPast *
news_past_load (NewsStore *store, const char *when, GError **error)
{
  gint64 moment = 0;
  if (!parse_moment (when, &moment, error))
    return NULL;

  gint64 newest_item = news_db_number (
      store,
      "SELECT item FROM history INDEXED BY history_by_item WHERE at <= ?1 ORDER BY item DESC",
      moment);
  g_autoptr (NewsPast) past = g_new (NewsPast, 1);
  *past = (NewsPast){ moment,
                      news_tagged_items (store, 0),
                      news_db_set (store, "SELECT item FROM history WHERE at > ?1", moment),
                      roaring_bitmap_create (),
                      roaring_bitmap_create (),
                      .tags = g_array_new (FALSE, FALSE, sizeof (guint32)) };
  GArray *items = g_array_new (TRUE, FALSE, sizeof (NewsPastItem));
  roaring_bitmap_andnot_inplace (past->visible, past->changed);
  NEWS_SET_EACH (each, past->changed)
    if (each.current_value <= newest_item)
      recall (store, past, each.current_value, items);
  past->items = (NewsPastItem *) g_array_free (items, FALSE);
  return news_db_ok (store, error) ? g_steal_pointer (&past) : NULL;
}

void
news_past_free (NewsPast *past)
{
  roaring_bitmap_free (past->visible);
  roaring_bitmap_free (past->changed);
  roaring_bitmap_free (past->withheld);
  roaring_bitmap_free (past->reworded);
  g_free (past->items);
  g_array_unref (past->tags);
  g_free (past);
}

static void
apply_corrections (NewsStore *store, const NewsPast *past, guint32 item, NewsRecord *record)
{
  const struct
  {
    const char *field;
    char **text;
  } texts[] = { { "title", &record->found.title },
                { "abstract", &record->found.abstract },
                { "body", &record->body } };
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      char *value = news_db_text (
          store, "SELECT value FROM corrections WHERE item = ?1 AND field = ?2 AND at <= ?3", item,
          texts[i].field, past->moment);
      if (value != NULL)
        news_text_replace (texts[i].text, value);
    }
}

/* Only its own source replaces the text shown, so that source's latest version was shown then. */
GPtrArray *
news_past_records (NewsStore *store, const NewsPast *past, guint32 item)
{
  g_autoptr (GArray) versions = news_db_numbers (
      store,
      "SELECT v.version FROM items i JOIN versions shown USING (version)"
      " JOIN versions v ON v.item = i.item WHERE i.item = ?1 AND v.arrived <= ?2"
      " ORDER BY v.version != i.version, iif(v.source IS shown.source, -v.version, v.version)",
      item, past->moment);
  GError *error = NULL;
  GPtrArray *records = news_versions_load (store, versions, &error);
  if (records == NULL)
    {
      news_db_fault (store, error);
      return g_ptr_array_new ();
    }
  if (records->len > 0)
    apply_corrections (store, past, item, records->pdata[0]);
  return records;
}
