/* Which items a client that pages has been given so far. The next page is the best of the rest, so
 * none is left out or comes twice, however the store changes meanwhile.
 *
 * A mark stands for a set of items, and is the same whichever way that set was reached. Each page
 * is kept once, with the mark before it; those used least lately go first. Thread-safe. */
#pragma once

#include "db/set.h"

typedef struct NewsCursors NewsCursors;

/* Zeros stand for no items. */
typedef struct
{
  guint64 hash;
  guint64 count;
} NewsMark;

NewsCursors *news_cursors_new (void);
void news_cursors_free (NewsCursors *cursors);

/* Returns the mark of @before's items together with one or more @items. */
NewsMark news_cursors_extend (NewsCursors *cursors, NewsMark before, const gint64 *items,
                              guint count);

/* Returns: (transfer full) (nullable): the items, unless they have been forgotten. */
NewsSet *news_cursors_items (NewsCursors *cursors, NewsMark mark);
