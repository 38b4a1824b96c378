/* Cutting waiting work into slices, and the slices into balanced queues. No input or output.
 *
 * Pieces of one class make a slice. A slice that is oversized is split, in the order of its pieces.
 * The slices are sorted by cost, the largest is paired with the smallest, and each pair goes to the
 * queue that has least. O(n log n + pairs × queues). */
#pragma once

#include <glib.h>

/* What is known of an input before it is read. */
typedef struct
{
  char *label;      /* its value of the key: "video", "reuters", "2024-03-02" */
  gboolean is_slow; /* sound or video, which shares no slice with the rest */
  gboolean goes_alone;
  guint64 records;
  guint64 size;
  double cost; /* estimated seconds */
} NewsPiece;

typedef struct
{
  GPtrArray *pieces; /* of NewsPiece, borrowed; never empty */
  guint64 records;
  guint64 size;
  double cost;
  guint queue;
} NewsSlice;

/* Returns: (transfer full): NewsSlice, the costliest first, each with one of @n_queues queues. */
GPtrArray *news_slice (const GPtrArray *pieces, guint n_queues, gboolean splits);

/* Gives each queue, the costliest first, to the node that has least, and adds it to @loads. A node
 * with a negative load is down; one at least is not.
 * Returns: (transfer full): the node of each queue. */
guint *news_place_queues (const GPtrArray *slices, guint n_queues, double *loads, guint n_nodes);
