#include "report/past.h"

#include "catalogue/history.h"
#include "db/db.h"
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

static void
mark (NewsSet *set, guint32 item, gboolean is_member)
{
  if (is_member)
    roaring_bitmap_add (set, item);
  else
    roaring_bitmap_remove (set, item);
}

static gboolean
replay (const NewsChange *change, gpointer data)
{
  NewsPast *past = data;
  mark (past->withheld, change->item, change->state > NEWS_STATE_TRASHED);
  if (change->at > past->moment)
    {
      roaring_bitmap_add (past->reworded, change->item); /* perhaps */
      return TRUE;
    }

  mark (past->visible, change->item, change->state == NEWS_STATE_VISIBLE);
  if (past->items->len <= change->item)
    g_array_set_size (past->items, change->item + 1);
  NewsPastItem *item = &g_array_index (past->items, NewsPastItem, change->item);
  if (change->tag_count > item->n_tags)
    {
      item->first_tag = past->tags->len;
      g_array_set_size (past->tags, past->tags->len + change->tag_count);
    }
  *item = (NewsPastItem){ change->event, change->copies, item->first_tag, change->tag_count };
  for (guint i = 0; i < change->tag_count; i++)
    g_array_index (past->tags, guint32, item->first_tag + i) = change->tags[i];
  return TRUE;
}

static void
keep_reworded (NewsStore *store, NewsPast *past)
{
  g_autoptr (NewsSet) changed = roaring_bitmap_and (past->reworded, past->visible);
  roaring_bitmap_clear (past->reworded);
  NEWS_SET_EACH (each, changed)
    if (news_db_number (store,
                        "SELECT 1 FROM versions WHERE item = ?1 AND arrived > ?2 UNION ALL"
                        " SELECT 1 FROM corrections WHERE item = ?1 AND at > ?2"
                        " AND field IN ('title', 'abstract', 'body')",
                        each.current_value, past->moment))
      roaring_bitmap_add (past->reworded, each.current_value);
}

NewsPast *
news_past_load (NewsStore *store, const char *when, GError **error)
{
  gint64 moment = 0;
  if (!parse_moment (when, &moment, error))
    return NULL;

  g_autoptr (NewsPast) past = g_new (NewsPast, 1);
  *past = (NewsPast){ moment,
                      roaring_bitmap_create (),
                      roaring_bitmap_create (),
                      roaring_bitmap_create (),
                      g_array_new (FALSE, TRUE, sizeof (NewsPastItem)),
                      g_array_new (FALSE, FALSE, sizeof (guint32)) };
  if (!news_history_each (store, 0, replay, past, error))
    return NULL;
  roaring_bitmap_and_inplace (past->withheld, past->visible);
  keep_reworded (store, past);
  return g_steal_pointer (&past);
}

void
news_past_free (NewsPast *past)
{
  roaring_bitmap_free (past->visible);
  roaring_bitmap_free (past->withheld);
  roaring_bitmap_free (past->reworded);
  g_array_unref (past->items);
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
  GPtrArray *records = g_ptr_array_new_with_free_func ((GDestroyNotify) news_record_free);
  g_autoptr (NewsRows) rows = news_db_query (
      store,
      "SELECT v.version FROM items i JOIN versions shown USING (version)"
      " JOIN versions v ON v.item = i.item WHERE i.item = ?1 AND v.arrived <= ?2"
      " ORDER BY v.version != i.version, iif(v.source IS shown.source, -v.version, v.version)",
      item, past->moment);
  while (news_rows_next (rows))
    {
      GError *error = NULL;
      NewsRecord *record = news_version_load (store, news_rows_number (rows, 0), &error);
      if (record != NULL)
        g_ptr_array_add (records, record);
      else
        news_db_fault (store, error);
    }
  if (records->len > 0)
    apply_corrections (store, past, item, records->pdata[0]);
  return records;
}
