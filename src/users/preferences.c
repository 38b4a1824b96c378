/* A preference is a tag or event that the user's readings share. Its weight is the sum of those
 * readings, each fading with age, times its rarity: what nearly every item has tells nothing.
 * An item fits by the sum of the preferences that it meets. Only each preference's latest arrivals
 * are looked at, so the cost does not grow with the store. */

#include "catalogue/events.h"
#include "users/habits.h"
#include "users/shared.h"

#include <math.h>

#define HALF_LIFE_HOURS (30 * 24.0)
#define MOST_PREFERENCES 40
#define CANDIDATES_EACH 500
/* Of the strongest preference; a weaker fit is no suggestion. */
#define LEAST_FIT 0.15

typedef struct
{
  const char *name;
  double worth;
} Kind;

static const Kind event_kind = { "event", 1 };

static void
free_preference (gpointer preference)
{
  g_free (((NewsPreference *) preference)->name);
  g_free (preference);
}

typedef struct
{
  NewsStore *store;
  double n_items;
  GPtrArray *preferences;
  GHashTable *of_tags; /* number -> NewsPreference, borrowed */
  GHashTable *of_events;
} Tally;

static void
count (Tally *tally, GHashTable *table, const Kind *kind, gint64 number, const char *name,
       guint64 n_items, double freshness)
{
  NewsPreference *preference = g_hash_table_lookup (table, &number);
  if (preference == NULL)
    {
      preference = g_new (NewsPreference, 1);
      *preference = (NewsPreference){ kind->name, g_strdup (name), number };
      g_ptr_array_add (tally->preferences, preference);
      g_hash_table_insert (table, &preference->number, preference);
    }
  double rarity = sqrt (log ((tally->n_items + 1) / MAX (n_items, 1)));
  preference->readings++;
  preference->weight += kind->worth * rarity * freshness;
}

static gboolean
count_reading (Tally *tally, NewsReading reading, GError **error)
{
  NewsStore *store = tally->store;
  /* In whole hours, so that a listing does not shift from one second to the next. */
  gint64 hours = (g_get_real_time () - reading.at * G_TIME_SPAN_SECOND) / G_TIME_SPAN_HOUR;
  double freshness = exp2 (-MAX (hours, 0) / HALF_LIFE_HOURS);

  g_autoptr (NewsEvent) event =
      news_event_load (store, news_item_event (store, reading.item), error);
  g_autoptr (GArray) tags = event != NULL ? news_item_tags (store, reading.item, error) : NULL;
  if (tags == NULL)
    return FALSE;
  if (event->items > 1)
    count (tally, tally->of_events, &event_kind, event->event, event->name, event->items,
           freshness);
  for (guint i = 0; i < tags->len; i++)
    {
      g_autoptr (NewsTag) tag = news_tag_load (store, g_array_index (tags, gint64, i), error);
      if (tag == NULL)
        return FALSE;
      Kind kind = { news_facet (tag->facet)->noun, news_facet (tag->facet)->interest };
      if (kind.worth > 0)
        count (tally, tally->of_tags, &kind, tag->tag, tag->name, tag->count, freshness);
    }
  return TRUE;
}

static int
by_weight (gconstpointer first, gconstpointer second)
{
  const NewsPreference *a = *(NewsPreference *const *) first,
                       *b = *(NewsPreference *const *) second;
  return (a->weight < b->weight) - (a->weight > b->weight);
}

static GPtrArray *
preferences_of (NewsStore *store, const GArray *readings, GError **error)
{
  g_autoptr (NewsSet) all = news_all_items (store, error);
  if (all == NULL)
    return NULL;
  g_autoptr (GPtrArray) preferences = g_ptr_array_new_with_free_func (free_preference);
  g_autoptr (GHashTable) of_tags = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autoptr (GHashTable) of_events = g_hash_table_new (g_int64_hash, g_int64_equal);
  Tally tally = { store, roaring_bitmap_get_cardinality (all), preferences, of_tags, of_events };
  for (guint i = 0; i < readings->len; i++)
    if (!count_reading (&tally, g_array_index (readings, NewsReading, i), error))
      return NULL;

  g_ptr_array_sort (preferences, by_weight);
  g_ptr_array_set_size (preferences, MIN (preferences->len, MOST_PREFERENCES));
  for (guint i = preferences->len; i-- > 0;)
    ((NewsPreference *) preferences->pdata[i])->weight /=
        MAX (((NewsPreference *) preferences->pdata[0])->weight, G_MINDOUBLE);
  return g_steal_pointer (&preferences);
}

GPtrArray *
news_preferences (NewsStore *store, const char *user, GError **error)
{
  news_store_begin_reading (store);
  g_autoptr (GArray) readings = news_readings (store, user, error);
  GPtrArray *preferences = readings != NULL ? preferences_of (store, readings, error) : NULL;
  news_store_end_reading (store);
  return preferences;
}

/* Returns: (transfer full): for each preference, the set of its items. */
static GPtrArray *
load_sets (NewsStore *store, const GPtrArray *preferences, GError **error)
{
  g_autoptr (GPtrArray) sets =
      g_ptr_array_new_with_free_func ((GDestroyNotify) roaring_bitmap_free);
  for (guint i = 0; i < preferences->len; i++)
    {
      const NewsPreference *preference = preferences->pdata[i];
      NewsSet *items = preference->kind == event_kind.name
                           ? news_event_items (store, preference->number, error)
                           : news_tag_items (store, preference->number, error);
      if (items == NULL)
        return NULL;
      g_ptr_array_add (sets, items);
    }
  return g_steal_pointer (&sets);
}

static NewsSet *
gather_candidates (const GPtrArray *sets, const NewsSet *within, const NewsSet *read)
{
  NewsSet *candidates = roaring_bitmap_create ();
  for (guint i = 0; i < sets->len; i++)
    {
      g_autoptr (NewsSet) unread = roaring_bitmap_andnot (sets->pdata[i], read);
      if (within != NULL)
        roaring_bitmap_and_inplace (unread, within);
      roaring_uint32_iterator_t each;
      roaring_init_iterator_last (unread, &each);
      for (guint n = 0; n < CANDIDATES_EACH && each.has_value;
           n++, roaring_previous_uint32_iterator (&each))
        roaring_bitmap_add (candidates, each.current_value);
    }
  return candidates;
}

static GArray *
rank (NewsStore *store, const NewsSet *candidates, const GPtrArray *preferences,
      const GPtrArray *sets, guint limit)
{
  g_autoptr (GArray) scored = g_array_new (FALSE, FALSE, sizeof (NewsScored));
  NEWS_SET_EACH (each, candidates)
    {
      NewsScored candidate = { each.current_value };
      for (guint i = 0; i < sets->len; i++)
        if (roaring_bitmap_contains (sets->pdata[i], each.current_value))
          candidate.score += ((const NewsPreference *) preferences->pdata[i])->weight;
      if (candidate.score < LEAST_FIT)
        continue;
      /* Five stars count a half more than none would. */
      candidate.score *=
          10 + news_db_number (store, "SELECT stars FROM items WHERE item = ?1", candidate.item);
      g_array_append_val (scored, candidate);
    }
  return news_scored_best (scored, limit);
}

static GArray *
suggest (NewsStore *store, const char *user, const NewsSet *within, guint limit, GError **error)
{
  g_autoptr (GPtrArray) preferences = news_preferences (store, user, error);
  g_autoptr (GPtrArray) sets = preferences != NULL ? load_sets (store, preferences, error) : NULL;
  if (sets == NULL)
    return NULL;
  g_autoptr (NewsSet) read =
      news_db_set (store, "SELECT item FROM readings WHERE reader = ?1", user);
  g_autoptr (NewsSet) candidates = gather_candidates (sets, within, read);
  g_autoptr (GArray) best = rank (store, candidates, preferences, sets, limit);
  return news_db_ok (store, error) ? g_steal_pointer (&best) : NULL;
}

GArray *
news_for_you (NewsStore *store, const char *user, const NewsSet *within, guint limit,
              GError **error)
{
  if (!news_habits_are_on (store, user))
    return g_array_new (FALSE, FALSE, sizeof (gint64));
  news_store_begin_reading (store);
  GArray *items = suggest (store, user, within, limit, error);
  news_store_end_reading (store);
  return items;
}
