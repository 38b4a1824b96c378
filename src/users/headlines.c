/* Costs one row for each item of the latest days, whatever the store's size. */

#include "query/query.h"
#include "users/leading.h"
#include "users/shared.h"

#include <math.h>

#define DAYS 7
/* A day of age costs a third of a star, and a star is worth two doublings of coverage. */
#define STAR_WORTH 2.0
#define DAY_COST 0.7
#define MOST_MENTIONS 16

typedef struct
{
  gint64 event;
  NewsScored top;
  int stars;
  int last_day;
  guint items;
  guint reports;  /* items and their copies */
  guint mentions; /* of a query, in the top item */
} Contender;

static NewsSet *
items_of_days (NewsStore *store, const NewsSet *within, int first, int last, GError **error)
{
  g_autofree char *from = news_day_format (first);
  g_autofree char *to = news_day_format (last);
  g_autofree char *query = g_strdup_printf ("date:%s..%s", from ?: "", to);
  return news_text_query_items (store, query, within, error);
}

/* A date in the future is a mistake, and must not push the real news out. Tomorrow is today
 * somewhere. Gives 0 if nothing is dated. */
static gboolean
find_latest_day (NewsStore *store, const NewsSet *within, int *day, GError **error)
{
  gint64 tomorrow = (g_get_real_time () + G_TIME_SPAN_DAY) / G_USEC_PER_SEC;
  g_autoptr (NewsSet) past =
      items_of_days (store, within, 0, news_date_from_unix (tomorrow, 0).day, error);
  g_autoptr (GArray) newest =
      past != NULL ? news_items_page (store, past, NEWS_ORDER_NEWEST, 1, error) : NULL;
  *day = 0;
  if (newest != NULL && newest->len > 0)
    *day = news_db_number (store, "SELECT day FROM items WHERE item = ?1",
                           g_array_index (newest, gint64, 0));
  return newest != NULL;
}

/* Within an event: mentions, then stars, then text before media, then reprints, then the later day.
 */
static void
consider (NewsStore *store, gint64 item, guint mentions, GHashTable *contenders)
{
  g_autoptr (NewsRows) row = news_db_query (
      store, "SELECT event, stars, day, copies, type FROM items WHERE item = ?1", item);
  if (!news_rows_next (row))
    return;
  gint64 event = news_rows_number (row, 0);
  int stars = news_rows_number (row, 1);
  int day = news_rows_number (row, 2);
  guint copies = news_rows_number (row, 3);
  gboolean is_text = news_rows_number (row, 4) == NEWS_TYPE_TEXT;

  Contender *contender = g_hash_table_lookup (contenders, &event);
  if (contender == NULL)
    {
      contender = g_new0 (Contender, 1);
      contender->event = event;
      g_hash_table_add (contenders, contender);
    }
  double score = mentions * 1e13 + stars * 1e12 + is_text * 1e11 + MIN (copies, 999) * 1e8 + day;
  if (score > contender->top.score)
    contender->top = (NewsScored){ item, score };
  contender->stars = MAX (contender->stars, stars);
  contender->last_day = MAX (contender->last_day, day);
  contender->mentions = MAX (contender->mentions, mentions);
  contender->items++;
  contender->reports += 1 + copies;
}

static GHashTable *
gather_contenders (NewsStore *store, const NewsSet *items, GHashTable *mentions)
{
  GHashTable *contenders = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  roaring_uint32_iterator_t each;
  for (roaring_init_iterator_last (items, &each); each.has_value;
       roaring_previous_uint32_iterator (&each))
    {
      gpointer count = mentions != NULL
                           ? g_hash_table_lookup (mentions, GUINT_TO_POINTER (each.current_value))
                           : NULL;
      consider (store, each.current_value, CLAMP (GPOINTER_TO_UINT (count), 1, MOST_MENTIONS),
                contenders);
    }
  return contenders;
}

static GArray *
rank_events (NewsStore *store, const NewsSet *items, int latest_day, guint limit)
{
  g_autoptr (GHashTable) contenders = gather_contenders (store, items, NULL);
  g_autoptr (GArray) scored = g_array_new (FALSE, FALSE, sizeof (NewsScored));
  GHashTableIter iter;
  Contender *contender;
  for (g_hash_table_iter_init (&iter, contenders);
       g_hash_table_iter_next (&iter, (gpointer *) &contender, NULL);)
    {
      int age = latest_day == 0
                    ? 0
                    : news_day_to_count (latest_day) - news_day_to_count (contender->last_day);
      contender->top.score =
          STAR_WORTH * contender->stars + log2 (contender->reports) - DAY_COST * age;
      g_array_append_val (scored, contender->top);
    }
  return news_scored_best (scored, limit);
}

GArray *
news_events_by_weight (NewsStore *store, const NewsSet *items, GHashTable *mentions, GError **error)
{
  g_autoptr (GHashTable) contenders = gather_contenders (store, items, mentions);
  g_autoptr (GArray) scored = g_array_new (FALSE, FALSE, sizeof (NewsScored));
  GHashTableIter iter;
  Contender *contender;
  for (g_hash_table_iter_init (&iter, contenders);
       g_hash_table_iter_next (&iter, (gpointer *) &contender, NULL);)
    {
      /* A great event is no great news about a name that few of its reports have. */
      gint64 all =
          news_db_number (store, "SELECT items FROM events WHERE event = ?1", contender->event);
      double share = (double) contender->items / (double) MAX (all, contender->items);
      contender->top.score = STAR_WORTH * contender->stars * sqrt (share)
                             + log2 (contender->reports * contender->mentions);
      g_array_append_val (scored, contender->top);
    }
  return news_db_ok (store, error) ? news_scored_best (scored, G_MAXUINT) : NULL;
}

static GArray *
find_headlines (NewsStore *store, const NewsSet *within, guint limit, GError **error)
{
  int latest;
  if (!find_latest_day (store, within, &latest, error))
    return NULL;
  g_autoptr (NewsSet) items =
      latest == 0 ? news_text_query_items (store, "date:undated", within, error)
                  : items_of_days (store, within,
                                   news_day_from_count (news_day_to_count (latest) - DAYS + 1),
                                   latest, error);
  if (items == NULL)
    return NULL;
  g_autoptr (GArray) best = rank_events (store, items, latest, limit);
  return news_db_ok (store, error) ? g_steal_pointer (&best) : NULL;
}

GArray *
news_headlines (NewsStore *store, const NewsSet *within, guint limit, GError **error)
{
  news_store_begin_reading (store);
  GArray *headlines = find_headlines (store, within, limit, error);
  news_store_end_reading (store);
  return headlines;
}
