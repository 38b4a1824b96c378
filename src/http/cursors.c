#include "http/cursors.h"

#include "base/lru.h"
#include "base/thread.h"

#include <xxhash.h>

#define MAX_BYTES (32 << 20)
#define SLOT_BYTES 96

typedef struct
{
  NewsMark mark;
  NewsMark before;
  guint32 items[];
} Step;

struct NewsCursors
{
  GMutex lock;
  NewsLru *steps; /* under lock; by their marks' hashes */
};

NewsCursors *
news_cursors_new (void)
{
  NewsCursors *cursors = g_new0 (NewsCursors, 1);
  cursors->steps = news_lru_new (G_MAXUINT, MAX_BYTES, g_free);
  return cursors;
}

void
news_cursors_free (NewsCursors *cursors)
{
  news_lru_free (cursors->steps);
  g_free (cursors);
}

NewsMark
news_cursors_extend (NewsCursors *cursors, NewsMark before, const gint64 *items, guint count)
{
  gsize size = sizeof (Step) + count * sizeof (guint32);
  Step *step = g_malloc (size);
  *step = (Step){ { before.hash, before.count + count }, before };
  for (guint i = 0; i < count; i++)
    {
      step->items[i] = items[i];
      step->mark.hash += XXH64 (&step->items[i], sizeof *step->items, 0);
    }

  NEWS_LOCKED (cursors);
  news_lru_put (cursors->steps, step->mark.hash, step, SLOT_BYTES + size);
  return step->mark;
}

NewsSet *
news_cursors_items (NewsCursors *cursors, NewsMark mark)
{
  g_autoptr (NewsSet) items = roaring_bitmap_create ();
  NEWS_LOCKED (cursors);
  while (mark.count > 0)
    {
      const Step *step = news_lru_get (cursors->steps, mark.hash);
      if (step == NULL || step->mark.count != mark.count)
        return NULL;
      roaring_bitmap_add_many (items, mark.count - step->before.count, step->items);
      mark = step->before;
    }
  return g_steal_pointer (&items);
}
