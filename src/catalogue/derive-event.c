/* An event's name, days and coverage, derived from its visible items: once for each batch that
 * touches it, at a cost in step with its size. */

#include "base/event-name.h"
#include "catalogue/derive.h"
#include "catalogue/stars.h"
#include "db/db.h"

static gpointer
create (NewsStore *store G_GNUC_UNUSED)
{
  return roaring_bitmap_create ();
}

static void
flush (NewsStore *store, gpointer due)
{
  while (!roaring_bitmap_is_empty (due))
    news_derive_event_now (store, roaring_bitmap_minimum (due));
}

static const NewsModule module = { .create = create,
                                   .flush = flush,
                                   .outdate = (GDestroyNotify) roaring_bitmap_clear,
                                   .free = (GDestroyNotify) roaring_bitmap_free,
                                   .flushes_first = TRUE };

void
news_derive_event_later (NewsStore *store, gint64 event)
{
  roaring_bitmap_add (news_db_module (store, &module), event);
}

/* The lowest leads: a text before media, a dated item before an undated one, then the earliest. */
static gint64
rank_as_leader (NewsType type, int day, gint64 moment)
{
  return (gint64) (type != NEWS_TYPE_TEXT) << 50 | (gint64) (day == 0) << 49
         | (moment + ((gint64) 1 << 40));
}

/* Returns: (transfer full) (nullable): the headline of the leading item. */
static char *
survey (NewsStore *store, NewsEvent *event)
{
  char *headline = NULL;
  gint64 best_rank = G_MAXINT64;
  guint types = 0;
  g_autoptr (NewsRows) rows = news_db_query (
      store, "SELECT type, day, moment, title FROM items WHERE event = ?1 AND +state = 0",
      event->event);
  while (news_rows_next (rows))
    {
      NewsType type = news_rows_number (rows, 0);
      int day = news_rows_number (rows, 1);
      event->items++;
      types |= 1 << type;
      event->ended = MAX (event->ended, day);
      if (day != 0 && (event->began == 0 || day < event->began))
        event->began = day;
      gint64 rank = rank_as_leader (type, day, news_rows_number (rows, 2));
      if (rank < best_rank)
        news_text_replace (&headline, g_strdup (news_rows_text (rows, 3)));
      best_rank = MIN (best_rank, rank);
    }
  event->media = __builtin_popcount (types);
  event->sources = news_db_number (store,
                                   "SELECT count(DISTINCT source) FROM items JOIN versions"
                                   " USING (item) WHERE event = ?1 AND +state = 0",
                                   event->event);
  event->stars = news_stars_for_coverage (event);
  return headline;
}

/* Returns whether the event had been shown under another name or day. */
static gboolean
save (NewsStore *store, const NewsEvent *event, const char *name)
{
  gboolean moved = news_db_number (store,
                                   "SELECT items > 0 AND (began != ?2 OR NOT named AND name != ?3)"
                                   " FROM events WHERE event = ?1",
                                   event->event, event->began, name);
  news_db_run (store,
               "UPDATE events SET name = iif(named, name, ?2), began = ?3, ended = ?4, items = ?5,"
               " sources = ?6, media = ?7, stars = ?8 WHERE event = ?1",
               event->event, name, event->began, event->ended, event->items, event->sources,
               event->media, event->stars);
  return moved;
}

void
news_derive_event_now (NewsStore *store, gint64 number)
{
  NewsSet *due = news_db_module (store, &module);
  if (!roaring_bitmap_contains (due, number))
    return;
  NewsEvent event = { number };
  g_autofree char *headline = survey (store, &event);
  g_autofree char *name = headline != NULL ? news_event_name_from_title (headline) : NULL;
  gboolean moved = save (store, &event, name != NULL ? name : "");

  /* Those who follow the history must hear of each item whose stars or event's name changed. */
  g_autoptr (GArray) changed =
      news_db_numbers (store,
                       "SELECT item FROM items WHERE event = ?1 AND +state = 0"
                       " AND (?2 OR own_stars = 0 AND stars != ?3)",
                       number, moved, event.stars);
  for (guint i = 0; i < changed->len; i++)
    news_derive_standing (store, g_array_index (changed, gint64, i), 0);
  roaring_bitmap_remove (due, number);
}
