#include "ingest/pipeline/cluster/slicing.h"

/* With several slices for each queue, a wrong estimate of one matters little. */
#define SLICES_PER_QUEUE 8
/* Seconds: a smaller slice is not worth its round trips, and a larger one is dear to do again. */
#define LEAST_LIMIT 0.05
#define GREATEST_LIMIT 2.0
#define MAX_SLICE_SIZE (1024 * 1024)

static void
free_slice (gpointer slice)
{
  g_ptr_array_unref (((NewsSlice *) slice)->pieces);
  g_free (slice);
}

static double
cost_limit (const GPtrArray *pieces, guint n_queues)
{
  double total = 0;
  for (guint i = 0; i < pieces->len; i++)
    total += ((const NewsPiece *) pieces->pdata[i])->cost;
  return CLAMP (total / n_queues / SLICES_PER_QUEUE, LEAST_LIMIT, GREATEST_LIMIT);
}

static gboolean
fits (const NewsSlice *slice, const NewsPiece *piece, double limit)
{
  return slice->cost + piece->cost <= limit && slice->size + piece->size <= MAX_SLICE_SIZE;
}

static GPtrArray *
classify (const GPtrArray *pieces, guint n_queues, gboolean splits)
{
  double limit = cost_limit (pieces, n_queues);
  GPtrArray *slices = g_ptr_array_new_with_free_func (free_slice);
  g_autoptr (GHashTable) growing = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < pieces->len; i++)
    {
      NewsPiece *piece = pieces->pdata[i];
      g_autofree char *class = g_strdup_printf ("%d%s", piece->is_slow, piece->label);
      NewsSlice *slice = piece->goes_alone ? NULL : g_hash_table_lookup (growing, class);
      if (slice == NULL || (splits && !fits (slice, piece, limit)))
        {
          slice = g_new0 (NewsSlice, 1);
          slice->pieces = g_ptr_array_new ();
          g_ptr_array_add (slices, slice);
          if (!piece->goes_alone)
            g_hash_table_replace (growing, g_steal_pointer (&class), slice);
        }
      g_ptr_array_add (slice->pieces, piece);
      slice->records += piece->records;
      slice->size += piece->size;
      slice->cost += piece->cost;
    }
  return slices;
}

static int
compare_costliest_first (gconstpointer a, gconstpointer b)
{
  double left = (*(NewsSlice *const *) a)->cost, right = (*(NewsSlice *const *) b)->cost;
  return (left < right) - (left > right);
}

/* Among those that are not negative. */
static guint
index_of_least (const double *values, guint count)
{
  guint least = 0;
  for (guint i = 1; i < count; i++)
    if (values[i] >= 0 && (values[least] < 0 || values[i] < values[least]))
      least = i;
  return least;
}

static guint
index_of_greatest (const double *values, guint count)
{
  guint greatest = 0;
  for (guint i = 1; i < count; i++)
    if (values[i] > values[greatest])
      greatest = i;
  return greatest;
}

static void
pair_into_queues (GPtrArray *slices, guint n_queues)
{
  g_autofree double *costs = g_new0 (double, n_queues);
  for (guint next = 0, end = slices->len, filled = 0; next < end; filled++)
    {
      NewsSlice *largest = slices->pdata[next++];
      largest->queue = index_of_least (costs, n_queues);
      costs[largest->queue] += largest->cost;
      /* No pair is made that would leave a queue empty. */
      if (next == end || filled + (end - next) < n_queues)
        continue;
      NewsSlice *smallest = slices->pdata[--end];
      smallest->queue = largest->queue;
      costs[smallest->queue] += smallest->cost;
    }
}

GPtrArray *
news_slice (const GPtrArray *pieces, guint n_queues, gboolean splits)
{
  GPtrArray *slices = classify (pieces, n_queues, splits);
  g_ptr_array_sort (slices, compare_costliest_first);
  pair_into_queues (slices, n_queues);
  return slices;
}

guint *
news_place_queues (const GPtrArray *slices, guint n_queues, double *loads, guint n_nodes)
{
  g_autofree double *costs = g_new0 (double, n_queues);
  for (guint i = 0; i < slices->len; i++)
    {
      const NewsSlice *slice = slices->pdata[i];
      costs[slice->queue] += slice->cost;
    }
  guint *nodes = g_new0 (guint, n_queues);
  for (guint placed = 0; placed < n_queues; placed++)
    {
      guint queue = index_of_greatest (costs, n_queues);
      nodes[queue] = index_of_least (loads, n_nodes);
      loads[nodes[queue]] += costs[queue];
      costs[queue] = -1;
    }
  return nodes;
}
