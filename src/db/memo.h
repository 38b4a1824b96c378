/* Something that a handle works out from the catalogue, and keeps until that changes. */
#pragma once

#include "db/db.h"

typedef struct
{
  gpointer (*make) (NewsStore *store); /* faults stick to the handle, and the result is not kept */
  GDestroyNotify free;                 /* nullable */
} NewsMemo;

/* Returns: (transfer none): valid until the next call for the same @memo. It is made afresh after
 * any write, by this handle or another, and for another @variant than the last. */
gpointer news_db_memo (NewsStore *store, const NewsMemo *memo, gint64 variant);
