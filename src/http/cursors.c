#include "http/cursors.h"

#include "base/thread.h"

#include <xxhash.h>

#define MAX_BYTES (32 << 20)
#define TABLE_BYTES 32

typedef struct
{
  NewsMark mark; /* first, as the table's key */
  NewsMark before;
  GList link;
  guint32 items[];
} Step;

struct NewsCursors
{
  GMutex lock; /* over the rest */
  GHashTable *steps;
  GQueue by_use; /* the last one used first */
  gsize bytes;
};

static gboolean
is_same_mark (gconstpointer one, gconstpointer other)
{
  return memcmp (one, other, sizeof (NewsMark)) == 0;
}

NewsCursors *
news_cursors_new (void)
{
  NewsCursors *cursors = g_new0 (NewsCursors, 1);
  cursors->steps = g_hash_table_new_full (g_int64_hash, is_same_mark, g_free, NULL);
  return cursors;
}

void
news_cursors_free (NewsCursors *cursors)
{
  g_hash_table_unref (cursors->steps);
  g_free (cursors);
}

static gsize
length_of (const Step *step)
{
  return step->mark.count - step->before.count;
}

static gsize
cost_of (const Step *step)
{
  return TABLE_BYTES + sizeof *step + length_of (step) * sizeof *step->items;
}

static void
drop (NewsCursors *cursors, Step *step)
{
  cursors->bytes -= cost_of (step);
  g_queue_unlink (&cursors->by_use, &step->link);
  g_hash_table_remove (cursors->steps, step);
}

NewsMark
news_cursors_extend (NewsCursors *cursors, NewsMark before, const gint64 *items, guint count)
{
  Step *step = g_malloc (sizeof *step + count * sizeof *step->items);
  *step = (Step){ { before.hash, before.count + count }, before, { step } };
  for (guint i = 0; i < count; i++)
    {
      step->items[i] = items[i];
      step->mark.hash += XXH64 (&step->items[i], sizeof *step->items, 0);
    }

  NEWS_LOCKED (cursors);
  Step *former = g_hash_table_lookup (cursors->steps, step);
  if (former != NULL)
    drop (cursors, former);
  g_hash_table_add (cursors->steps, step);
  g_queue_push_head_link (&cursors->by_use, &step->link);
  cursors->bytes += cost_of (step);
  while (cursors->bytes > MAX_BYTES && cursors->by_use.length > 1)
    drop (cursors, cursors->by_use.tail->data);
  return step->mark;
}

NewsSet *
news_cursors_items (NewsCursors *cursors, NewsMark mark)
{
  g_autoptr (NewsSet) items = roaring_bitmap_create ();
  NEWS_LOCKED (cursors);
  while (mark.count > 0)
    {
      Step *step = g_hash_table_lookup (cursors->steps, &mark);
      if (step == NULL)
        return NULL;
      g_queue_unlink (&cursors->by_use, &step->link);
      g_queue_push_head_link (&cursors->by_use, &step->link);
      roaring_bitmap_add_many (items, length_of (step), step->items);
      mark = step->before;
    }
  return g_steal_pointer (&items);
}
