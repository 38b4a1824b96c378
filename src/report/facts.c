#include "report/facts.h"

#include "base/varint.h"
#include "catalogue/events.h"
#include "catalogue/stories.h"
#include "query/tones.h"
#include "report/periods.h"

#define NOT_A_MEMBER G_MAXUINT32
#define EASTERNMOST_OFFSET (14 * 3600)

/* A row of `items` costs about as much to read as this many entries of a set. */
#define ENTRIES_PER_ROW 60

static void
axis_free (gpointer data)
{
  NewsAxis *axis = data;
  g_array_unref (axis->members);
  g_array_unref (axis->more);
  g_free (axis->first);
  g_free (axis);
}

NewsFacts *
news_facts_new (NewsStore *store, const NewsPast *past, NewsSet *set)
{
  NewsFacts *facts = g_new (NewsFacts, 1);
  guint count = roaring_bitmap_get_cardinality (set);
  *facts = (NewsFacts){ store,
                        past,
                        set,
                        g_new (guint32, count + 1),
                        count,
                        roaring_bitmap_maximum (set) + 1,
                        .n_visible = news_db_number (
                            store, "SELECT sum(items) FROM tags WHERE facet = ?1", NEWS_FACET_TYPE),
                        .axes = g_ptr_array_new_with_free_func (axis_free),
                        .keys = g_string_chunk_new (4096) };
  roaring_bitmap_to_uint32_array (set, facts->items);
  return facts;
}

void
news_facts_free (NewsFacts *facts)
{
  roaring_bitmap_free (facts->set);
  g_free (facts->items);
  g_ptr_array_unref (facts->axes);
  g_string_chunk_free (facts->keys);
  g_free (facts);
}

gint32 *
news_facts_copies (NewsFacts *facts)
{
  gint32 *copies = news_item_rows_numbers (facts->store, facts->set,
                                           "SELECT item, copies FROM items INDEXED BY copied_items"
                                           " WHERE item BETWEEN ?1 AND ?2 AND copies > 0",
                                           g_new0 (gint32, facts->bound));
  if (facts->past != NULL)
    for (const NewsPastItem *then = facts->past->items; then->item != 0; then++)
      if (then->item < facts->bound)
        copies[then->item] = then->copies;
  return copies;
}

gint32 *
news_facts_tones (NewsFacts *facts)
{
  gint32 *tones = news_own_tones (facts->store, facts->set, facts->bound);
  if (facts->past == NULL)
    return tones;
  NEWS_SET_EACH (each, facts->past->withheld)
    if (each.current_value < facts->bound
        && !news_db_number (facts->store, "SELECT 1 FROM items WHERE item = ?1",
                            each.current_value))
      tones[each.current_value] = NEWS_NO_TONE;
  NEWS_SET_EACH (each, facts->past->reworded)
    if (roaring_bitmap_contains (facts->set, each.current_value))
      {
        g_autoptr (GPtrArray) then =
            news_past_records (facts->store, facts->past, each.current_value);
        if (then->len > 0)
          tones[each.current_value] = ((NewsRecord *) then->pdata[0])->found.tone;
      }
  return tones;
}

int
news_facts_today (const NewsFacts *facts)
{
  gint64 now = g_get_real_time () / G_USEC_PER_SEC;
  if (facts->past != NULL)
    now = MIN (now, facts->past->moment);
  return news_date_from_unix (now, EASTERNMOST_OFFSET).day;
}

int
news_axis_day (const NewsAxis *axis, guint32 member)
{
  return member != 0
             ? news_period_first_day (axis->dimension, news_axis_member (axis, member)->number)
             : 0;
}

typedef struct
{
  NewsFacts *facts;
  NewsAxis *axis;
  guint32 *members; /* by tag or event; 0 until it is first met */
  gsize n_numbers;
} Loader;

static guint32
add_member (Loader *loader, guint32 number, const char *key)
{
  NewsMember member = { number,
                        key != NULL ? g_string_chunk_insert (loader->facts->keys, key) : NULL };
  g_array_append_val (loader->axis->members, member);
  return loader->axis->members->len - 1;
}

static inline void
attach (NewsAxis *axis, guint32 item, guint32 member)
{
  NewsFactLink *link = &axis->first[item];
  if (link->member != 0)
    {
      g_array_append_vals (axis->more, link, 1);
      link->next = axis->more->len - 1;
    }
  link->member = member;
}

static guint32
meet (Loader *loader, guint32 number)
{
  const NewsDimension *dimension = loader->axis->dimension;
  if (dimension->facet == NEWS_FACET_NONE)
    return add_member (loader, number, NULL);

  NewsStore *store = loader->facts->store;
  g_autofree char *key = news_db_text (store, "SELECT key FROM tags WHERE tag = ?1 AND facet = ?2",
                                       number, dimension->facet);
  return key != NULL && news_dimension_has (store, dimension, key)
             ? add_member (loader, number, key)
             : NOT_A_MEMBER;
}

static void
offer (Loader *loader, guint32 item, guint64 number)
{
  if (number >= loader->n_numbers)
    return;
  if (loader->members[number] == 0)
    loader->members[number] = meet (loader, number);
  if (loader->members[number] != NOT_A_MEMBER)
    attach (loader->axis, item, loader->members[number]);
}

static void
offer_event_or_story (Loader *loader, guint32 item, gint64 event)
{
  gint64 number = loader->axis->dimension->level == NEWS_STORY_LEVEL ? news_listed_story_of_event (
                      loader->facts->store, news_event_resolve (loader->facts->store, event))
                                                                     : event;
  if (number != 0)
    offer (loader, item, number);
}

static void
offer_event (guint32 item, NewsRows *rows, gpointer loader)
{
  offer_event_or_story (loader, item, news_rows_number (rows, 1));
}

static void
offer_tags (guint32 item, NewsRows *rows, gpointer loader)
{
  gsize size;
  const void *packed = news_rows_blob (rows, 1, &size);
  for (NewsCursor tags = news_cursor (packed, size); news_cursor_left (&tags) > 0 && !tags.damaged;)
    offer (loader, item, news_cursor_number (&tags));
}

/* The items that have changed since. */
static void
load_from_past (Loader *loader)
{
  const NewsPast *past = loader->facts->past;
  NewsFacet facet = loader->axis->dimension->facet;
  gboolean is_naming = facet == NEWS_FACET_NONE || news_facet_is (facet, NEWS_SUBJECT);
  for (const NewsPastItem *then = past->items; then->item != 0; then++)
    {
      if (!roaring_bitmap_contains (loader->facts->set, then->item)
          || (is_naming && roaring_bitmap_contains (past->withheld, then->item)))
        continue;
      if (facet == NEWS_FACET_NONE)
        offer_event_or_story (loader, then->item, then->event);
      for (guint i = 0; facet != NEWS_FACET_NONE && i < then->n_tags; i++)
        offer (loader, then->item, g_array_index (past->tags, guint32, then->first_tag + i));
    }
}

static bool
attach_to_last (uint32_t item, void *data)
{
  NewsAxis *axis = data;
  attach (axis, item, axis->members->len - 1);
  return true;
}

static void
load_from_sets (Loader *loader, const NewsSet *wanted, guint largest)
{
  NewsFacts *facts = loader->facts;
  const NewsDimension *dimension = loader->axis->dimension;
  gboolean are_all = facts->past == NULL && facts->n_items == facts->n_visible;
  g_autoptr (NewsRows) rows =
      are_all && largest > 0
          ? news_db_query (facts->store,
                           "SELECT tag, key FROM tags WHERE +facet = ?1 AND items > 0"
                           " ORDER BY items DESC, key LIMIT ?2",
                           dimension->facet, largest)
          : news_db_query (facts->store, "SELECT tag, key FROM tags WHERE facet = ?1",
                           dimension->facet);
  while (news_rows_next (rows))
    {
      if (!news_dimension_has (facts->store, dimension, news_rows_text (rows, 1)))
        continue;
      GError *error = NULL;
      g_autoptr (NewsSet) items =
          news_tag_items_in_span (facts->store, news_rows_number (rows, 0), wanted, &error);
      if (items == NULL)
        {
          news_db_fault (facts->store, error);
          return;
        }
      if (are_all)
        roaring_bitmap_remove_range (items, facts->bound, G_MAXUINT32);
      else
        roaring_bitmap_and_inplace (items, wanted);
      loader->members[news_rows_number (rows, 0)] =
          add_member (loader, news_rows_number (rows, 0), news_rows_text (rows, 1));
      roaring_iterate (items, attach_to_last, loader->axis);
    }
}

static gboolean
rows_cost_less (const NewsFacts *facts, const NewsSet *items, NewsFacet facet)
{
  guint64 rows_cost = roaring_bitmap_get_cardinality (items) * ENTRIES_PER_ROW;
  /* People are many, and each has sets of its own to fetch. */
  return rows_cost
         < facts->n_visible * (news_facet_is (facet, NEWS_SUBJECT) ? ENTRIES_PER_ROW / 4 : 1);
}

static void
load_axis (NewsFacts *facts, NewsAxis *axis, guint largest)
{
  NewsStore *store = facts->store;
  NewsFacet facet = axis->dimension->facet;
  gsize n_numbers =
      1
      + news_db_number (
          store,
          facet == NEWS_FACET_NONE
              ? "SELECT max(max(event), (SELECT coalesce(max(story), 0) FROM stories)) FROM events"
              : "SELECT max(tag) FROM tags");
  g_autofree guint32 *members = g_new0 (guint32, n_numbers);
  Loader loader = { facts, axis, members, n_numbers };
  g_autoptr (NewsSet) unchanged =
      facts->past != NULL ? roaring_bitmap_andnot (facts->set, facts->past->changed) : NULL;
  const NewsSet *items = unchanged ?: facts->set;

  if (facet == NEWS_FACET_NONE)
    news_item_rows_read (store, items, "SELECT item, event FROM items WHERE item BETWEEN ?1 AND ?2",
                         offer_event, &loader);
  else if (rows_cost_less (facts, items, facet))
    news_item_rows_read (store, items, "SELECT item, tags FROM items WHERE item BETWEEN ?1 AND ?2",
                         offer_tags, &loader);
  else
    load_from_sets (&loader, items, news_facet_is (facet, NEWS_SUBJECT) ? largest : 0);
  if (facts->past != NULL)
    load_from_past (&loader);
}

/* The first day of "2024", "2024/03" or "2024/03/02". */
static int
day_of_key (const char *key)
{
  char *rest;
  int year = (int) strtol (key, &rest, 10);
  int month = *rest != '\0' ? (int) strtol (rest + 1, &rest, 10) : 1;
  return year * 10000 + month * 100 + (*rest != '\0' ? (int) strtol (rest + 1, NULL, 10) : 1);
}

/* Puts periods in the place of the dates' tags. */
static void
number_periods (const NewsFacts *facts, NewsAxis *axis)
{
  g_autofree guint32 *periods = g_new0 (guint32, axis->members->len);
  for (guint i = 1; i < axis->members->len; i++)
    periods[i] = news_period_of_day (axis->dimension, day_of_key (news_axis_member (axis, i)->key));

  guint32 first = G_MAXUINT32, last = 0;
  const NewsAxis *span =
      facts->whole != NULL ? news_facts_axis (facts->whole, axis->dimension, 0) : NULL;
  if (span != NULL && span->members->len > 1)
    {
      first = news_axis_member (span, 1)->number;
      last = news_axis_member (span, span->members->len - 1)->number;
    }
  for (guint i = 0; i < facts->n_items; i++)
    {
      guint32 period = periods[axis->first[facts->items[i]].member];
      first = period != 0 ? MIN (first, period) : first;
      last = MAX (last, period);
    }
  for (guint i = 0; i < facts->n_items; i++)
    {
      NewsFactLink *link = &axis->first[facts->items[i]];
      *link = (NewsFactLink){ link->member != 0 ? periods[link->member] - first + 1 : 0 };
    }
  g_array_set_size (axis->members, 1);
  for (guint32 period = first; period <= last; period++)
    g_array_append_vals (axis->members, &(NewsMember){ period }, 1);
}

const NewsAxis *
news_facts_axis (NewsFacts *facts, const NewsDimension *dimension, guint largest)
{
  for (guint i = 0; i < facts->axes->len; i++)
    if (((NewsAxis *) facts->axes->pdata[i])->dimension == dimension)
      return facts->axes->pdata[i];

  NewsAxis *axis = g_new (NewsAxis, 1);
  *axis = (NewsAxis){ dimension, g_array_new (FALSE, TRUE, sizeof (NewsMember)),
                      g_new0 (NewsFactLink, facts->bound),
                      g_array_new (FALSE, TRUE, sizeof (NewsFactLink)) };
  g_array_set_size (axis->members, 1);
  g_array_set_size (axis->more, 1);
  g_ptr_array_add (facts->axes, axis);

  if (dimension->facet == NEWS_FACET_OF_FIELD)
    news_axis_load_field (axis, facts);
  else
    load_axis (facts, axis, largest);
  if (dimension->facet == NEWS_FACET_DATE)
    number_periods (facts, axis);
  return axis;
}
