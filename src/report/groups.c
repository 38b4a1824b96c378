#include "report/groups.h"

#include "report/periods.h"

#define MAX_FILLED 100000

typedef struct
{
  const NewsAxis *axis;
  guint32 *counters; /* by member; zero between uses */
} Level;

typedef struct
{
  guint32 member;
  guint32 count;
  gsize start;
} Bucket;

static gboolean
is_in_line (const NewsReportGroup *group, const NewsAxis *axis, guint32 member)
{
  for (; group->axis != NULL; group = group->parent)
    if (group->axis->dimension->facet == axis->dimension->facet && group->member != 0
        && !news_keys_are_in_line (news_axis_member (group->axis, group->member)->key,
                                   news_axis_member (axis, member)->key))
      return FALSE;
  return TRUE;
}

/* Pairs of a member and an item, in the order of the items. */
typedef struct
{
  guint32 (*pairs)[2];
  gsize length;
  gsize room;
} Pairs;

static inline void
add_pair (Pairs *list, guint32 member, guint32 item)
{
  if (list->length == list->room)
    {
      list->room *= 2;
      list->pairs = g_realloc_n (list->pairs, list->room, sizeof *list->pairs);
    }
  list->pairs[list->length][0] = member;
  list->pairs[list->length++][1] = item;
}

static Pairs
pair_up (const NewsReportGroup *group, const NewsAxis *axis)
{
  /* An item has one date, and many places. */
  NewsFacet facet = axis->dimension->facet;
  gboolean has_paths = news_facet_is (facet, NEWS_LEVELS) && facet != NEWS_FACET_DATE;
  Pairs list = { g_malloc_n (group->n_items + 1, sizeof *list.pairs), 0, group->n_items + 1 };
  for (guint i = 0; i < group->n_items; i++)
    {
      guint32 item = group->items[i];
      gsize before = list.length;
      for (const NewsFactLink *link = &axis->first[item]; link != NULL;
           link = news_axis_next (axis, link))
        if (link->member != 0 && (!has_paths || is_in_line (group, axis, link->member)))
          add_pair (&list, link->member, item);
      if (list.length == before)
        add_pair (&list, 0, item);
    }
  return list;
}

/* Returns: (transfer full): the items, each bucket's together. */
static guint32 *
distribute (const NewsReportGroup *group, const Level *level, guint smallest, GArray *buckets)
{
  Pairs list = pair_up (group, level->axis);
  for (gsize i = 0; i < list.length; i++)
    if (level->counters[list.pairs[i][0]]++ == 0)
      g_array_append_vals (buckets, &(Bucket){ list.pairs[i][0] }, 1);

  Bucket *all = (Bucket *) buckets->data;
  for (gsize i = 0, start = 0; i < buckets->len; start += all[i++].count)
    {
      all[i] = (Bucket){ all[i].member, level->counters[all[i].member], start };
      level->counters[all[i].member] = start;
    }

  guint32 *items = g_new (guint32, list.length + 1);
  for (gsize i = 0; i < list.length; i++)
    items[level->counters[list.pairs[i][0]]++] = list.pairs[i][1];
  g_free (list.pairs);

  guint kept = 0;
  for (guint i = 0; i < buckets->len; i++)
    {
      level->counters[all[i].member] = 0;
      if (all[i].count >= smallest)
        all[kept++] = all[i];
    }
  g_array_set_size (buckets, kept);
  return items;
}

static int
compare_buckets (gconstpointer left, gconstpointer right, gpointer data)
{
  const Bucket *a = left, *b = right;
  const NewsAxis *axis = data;
  NewsFacet facet = axis->dimension->facet;
  if (a->member == 0 || b->member == 0)
    return (a->member == 0) - (b->member == 0);
  if (facet != NEWS_FACET_DATE && facet != NEWS_FACET_STARS && a->count != b->count)
    return a->count > b->count ? -1 : 1;

  const NewsMember *one = news_axis_member (axis, a->member);
  const NewsMember *other = news_axis_member (axis, b->member);
  if (one->key != NULL)
    return strcmp (one->key, other->key);
  return (one->number > other->number) - (one->number < other->number);
}

static void
keep_to_limit (GArray *buckets, const NewsAxis *axis, guint limit)
{
  if (buckets->len > 0 && g_array_index (buckets, Bucket, buckets->len - 1).member == 0)
    g_array_set_size (buckets, buckets->len - 1);
  if (buckets->len <= limit)
    return;
  if (axis->dimension->facet == NEWS_FACET_DATE || axis->dimension->facet == NEWS_FACET_STARS)
    g_array_remove_range (buckets, 0, buckets->len - limit);
  else
    g_array_set_size (buckets, limit);
}

/* Sets @first and @last to the members of an axis of periods that may lie within @group. */
static void
find_span (const NewsReportGroup *group, const NewsAxis *axis, gint64 *first, gint64 *last)
{
  *first = 1;
  *last = axis->members->len - 1;
  for (; *first <= *last && group->axis != NULL; group = group->parent)
    {
      const NewsDimension *outer = group->axis->dimension;
      guint32 period = news_axis_member (group->axis, group->member)->number;
      gint64 before = (gint64) news_axis_member (axis, 1)->number - 1;
      if (outer->facet != NEWS_FACET_DATE)
        continue;
      if (period == 0)
        {
          *last = 0;
          return;
        }
      *first =
          MAX (*first, news_period_of_day (axis->dimension, news_period_first_day (outer, period))
                           - before);
      *last = MIN (*last, news_period_of_day (axis->dimension, news_period_last_day (outer, period))
                              - before);
    }
}

/* @buckets are in order. There are about @n_alike groups like @group. */
static void
add_empty_periods (const NewsReportGroup *group, const NewsAxis *axis, double n_alike,
                   GArray *buckets)
{
  gint64 first, last;
  find_span (group, axis, &first, &last);
  if ((double) (last - first + 1) * n_alike > MAX_FILLED)
    return;
  for (guint i = 0; first + i <= last; i++)
    if (i == buckets->len || g_array_index (buckets, Bucket, i).member != first + i)
      g_array_insert_vals (buckets, i, &(Bucket){ first + i }, 1);
}

static gboolean
walk (const NewsGrouping *grouping, const Level *levels, const NewsReportGroup *group,
      double n_alike)
{
  if (group->depth == grouping->n_dimensions)
    return grouping->visit (group, grouping->data);

  const Level *level = &levels[group->depth];
  g_autoptr (GArray) buckets = g_array_new (FALSE, FALSE, sizeof (Bucket));
  g_autofree guint32 *items = distribute (group, level, grouping->smallest, buckets);
  g_array_sort_with_data (buckets, compare_buckets, (gpointer) level->axis);
  if (level->axis->dimension->facet == NEWS_FACET_DATE && grouping->smallest == 0)
    add_empty_periods (group, level->axis, n_alike, buckets);
  if (grouping->limit > 0)
    keep_to_limit (buckets, level->axis, grouping->limit);
  /* An empty period has its row, whatever dimensions follow. */
  if (buckets->len == 0 && group->n_items == 0 && group->depth > 0)
    g_array_append_vals (buckets, &(Bucket){ 0 }, 1);

  for (guint i = 0; i < buckets->len; i++)
    {
      const Bucket *bucket = &g_array_index (buckets, Bucket, i);
      NewsReportGroup inner = {
        group, level->axis, bucket->member, group->depth + 1, items + bucket->start, bucket->count
      };
      if (!walk (grouping, levels, &inner, n_alike * buckets->len))
        return FALSE;
    }
  return grouping->visit (group, grouping->data);
}

void
news_groups_each (NewsFacts *facts, const NewsGrouping *grouping)
{
  Level levels[NEWS_REPORT_MAX_DIMENSIONS] = { 0 };
  for (guint i = 0; i < grouping->n_dimensions; i++)
    {
      levels[i].axis =
          news_facts_axis (facts, grouping->dimensions[i], i == 0 ? grouping->limit : 0);
      levels[i].counters = g_new0 (guint32, levels[i].axis->members->len);
    }
  walk (grouping, levels, &(NewsReportGroup){ .items = facts->items, .n_items = facts->n_items },
        1);
  for (guint i = 0; i < grouping->n_dimensions; i++)
    g_free (levels[i].counters);
}
