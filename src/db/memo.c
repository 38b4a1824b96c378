#include "db/memo.h"

#define NEVER (-1)

typedef struct
{
  const NewsMemo *memo;
  gpointer value;
  gint64 changes; /* of the catalogue, when it was made */
  gint64 variant;
} Kept;

static void
free_kept (gpointer data)
{
  Kept *kept = data;

  if (kept->memo->free != NULL)
    kept->memo->free (kept->value);
  g_free (kept);
}

static gpointer
create (NewsStore *store G_GNUC_UNUSED)
{
  return g_hash_table_new_full (NULL, NULL, NULL, free_kept);
}

static const NewsModule module = { .create = create, .free = (GDestroyNotify) g_hash_table_unref };

gpointer
news_db_memo (NewsStore *store, const NewsMemo *memo, gint64 variant)
{
  GHashTable *all = news_db_module (store, &module);
  Kept *kept = g_hash_table_lookup (all, memo);
  gint64 changes =
      news_store_outside_changes (store) + sqlite3_total_changes64 (news_db_connection (store));

  if (kept != NULL && kept->changes == changes && kept->variant == variant)
    return kept->value;

  kept = g_new (Kept, 1);
  *kept = (Kept){ memo, memo->make (store), changes, variant };
  if (news_db_has_fault (store))
    kept->changes = NEVER;
  g_hash_table_insert (all, (gpointer) memo, kept);
  return kept->value;
}
