#include "catalogue/tag-sets.h"

#include "base/varint.h"
#include "db/db.h"

#define SLOT_BITS 16
#define SLOT(tag, item) ((tag) << SLOT_BITS | (item) >> SLOT_BITS)

typedef struct
{
  gint64 slot; /* first, as the hash key */
  NewsSet *items;
  gint64 growth;
} Pending;

static NewsSet *
bitmap_in_row (NewsStore *store, NewsRows *rows)
{
  gsize size;
  const void *data = news_rows_blob (rows, 0, &size);
  NewsSet *set = size > 0 ? roaring_bitmap_portable_deserialize_safe (data, size) : NULL;
  if (set != NULL)
    return set;
  news_db_fault (store, g_error_new (NEWS_ERROR, NEWS_ERROR_STORAGE,
                                     "A tag's set is damaged; run `newsfs check --repair`"));
  return roaring_bitmap_create ();
}

static NewsSet *
load_slots (NewsStore *store, gint64 first, gint64 last)
{
  g_autoptr (NewsRows) rows = news_db_query (
      store, "SELECT bitmap FROM tag_sets WHERE slot BETWEEN ?1 AND ?2", first, last);
  if (!news_rows_next (rows))
    return roaring_bitmap_create ();
  NewsSet *set = bitmap_in_row (store, rows);
  while (first != last && news_rows_next (rows))
    {
      g_autoptr (NewsSet) more = bitmap_in_row (store, rows);
      roaring_bitmap_or_inplace (set, more);
    }
  return set;
}

static NewsSet *
load_tag (NewsStore *store, gint64 tag)
{
  return load_slots (store, SLOT (tag, 0), SLOT (tag + 1, 0) - 1);
}

static void
free_pending (gpointer data)
{
  roaring_bitmap_free (((Pending *) data)->items);
  g_free (data);
}

static gpointer
create (NewsStore *store G_GNUC_UNUSED)
{
  return g_hash_table_new_full (g_int64_hash, g_int64_equal, free_pending, NULL);
}

static void
write_slot (NewsStore *store, Pending *pending)
{
  if (pending->growth != 0)
    news_db_run (store, "UPDATE tags SET items = items + ?2 WHERE tag = ?1",
                 pending->slot >> SLOT_BITS, pending->growth);
  if (roaring_bitmap_is_empty (pending->items))
    {
      news_db_run (store, "DELETE FROM tag_sets WHERE slot = ?1", pending->slot);
      return;
    }
  roaring_bitmap_run_optimize (pending->items);
  g_autofree char *data = g_malloc (roaring_bitmap_portable_size_in_bytes (pending->items));
  gsize size = roaring_bitmap_portable_serialize (pending->items, data);
  news_db_run (store, "REPLACE INTO tag_sets VALUES (?1, ?2)", pending->slot,
               news_arg_blob (data, size));
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  gint64 left = *(const gint64 *) a, right = *(const gint64 *) b;
  return (left > right) - (left < right);
}

static void
flush (NewsStore *store, gpointer state)
{
  g_autoptr (GList) slots = g_list_sort (g_hash_table_get_keys (state), compare_numbers);
  for (GList *link = slots; link != NULL; link = link->next)
    write_slot (store, link->data);
  g_hash_table_remove_all (state);
}

static const NewsModule module = { .create = create,
                                   .flush = flush,
                                   .outdate = (GDestroyNotify) g_hash_table_remove_all,
                                   .free = (GDestroyNotify) g_hash_table_unref };

static Pending *
add_pending (GHashTable *slots, gint64 slot, NewsSet *items)
{
  Pending *pending = g_new (Pending, 1);
  *pending = (Pending){ slot, items };
  g_hash_table_add (slots, pending);
  return pending;
}

void
news_tag_set_change (NewsStore *store, gint64 tag, gint64 item, gboolean is_member)
{
  GHashTable *slots = news_db_module (store, &module);
  gint64 slot = SLOT (tag, item);
  Pending *pending = g_hash_table_lookup (slots, &slot);
  if (pending == NULL)
    pending = add_pending (slots, slot, load_slots (store, slot, slot));
  if (is_member)
    pending->growth += roaring_bitmap_add_checked (pending->items, item);
  else
    pending->growth -= roaring_bitmap_remove_checked (pending->items, item);
}

/* Returns: (transfer full): the Pendings that the items' rows give, grown from nothing. */
static GHashTable *
slots_from_rows (NewsStore *store)
{
  GHashTable *slots = create (store);
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT item, tags FROM items WHERE +state = 0");
  while (news_rows_next (rows))
    {
      g_autoptr (GArray) tags = news_rows_tags (rows, 1);
      g_array_append_vals (tags, &(gint64){ NEWS_TAG_ALL }, 1);
      guint64 item = news_rows_number (rows, 0);
      for (guint i = 0; i < tags->len; i++)
        {
          gint64 slot = SLOT (g_array_index (tags, guint64, i), item);
          Pending *pending = g_hash_table_lookup (slots, &slot);
          if (pending == NULL)
            pending = add_pending (slots, slot, roaring_bitmap_create ());
          pending->growth += roaring_bitmap_add_checked (pending->items, item);
        }
    }
  return slots;
}

void
news_tag_sets_rebuild (NewsStore *store)
{
  g_autoptr (GHashTable) slots = slots_from_rows (store);
  news_db_script (store, "DELETE FROM tag_sets; UPDATE tags SET items = 0");
  flush (store, slots);
}

guint64
news_tag_sets_count_wrong (NewsStore *store)
{
  g_autoptr (GHashTable) slots = slots_from_rows (store);
  g_autoptr (NewsSet) wrong = roaring_bitmap_create ();
  g_autoptr (NewsRows) rows = news_db_query (
      store, "SELECT bitmap, slot, tags.items FROM tag_sets LEFT JOIN tags ON tag = slot >> 16"
             " ORDER BY slot");
  gint64 tag = NEWS_TAG_ALL, uncounted = 0;
  while (news_rows_next (rows))
    {
      gint64 slot = news_rows_number (rows, 1);
      if (slot >> SLOT_BITS != tag)
        {
          if (tag != NEWS_TAG_ALL && uncounted != 0)
            roaring_bitmap_add (wrong, tag);
          tag = slot >> SLOT_BITS;
          uncounted = news_rows_number (rows, 2);
        }
      const Pending *due = g_hash_table_lookup (slots, &slot);
      gsize size;
      const void *stored = news_rows_blob (rows, 0, &size);
      g_autoptr (NewsSet) set =
          size > 0 ? roaring_bitmap_portable_deserialize_safe (stored, size) : NULL;
      if (due == NULL || set == NULL || !roaring_bitmap_equals (set, due->items))
        roaring_bitmap_add (wrong, tag);
      uncounted -= due != NULL ? due->growth : 0;
      g_hash_table_remove (slots, &slot);
    }
  if (tag != NEWS_TAG_ALL && uncounted != 0)
    roaring_bitmap_add (wrong, tag);

  GHashTableIter missing;
  g_hash_table_iter_init (&missing, slots);
  for (gpointer slot; g_hash_table_iter_next (&missing, &slot, NULL);)
    roaring_bitmap_add (wrong, *(gint64 *) slot >> SLOT_BITS);
  return roaring_bitmap_get_cardinality (wrong);
}

NewsSet *
news_tag_items (NewsStore *store, gint64 tag, GError **error)
{
  g_autoptr (NewsSet) set = load_tag (store, tag);
  return news_db_ok (store, error) ? g_steal_pointer (&set) : NULL;
}

NewsSet *
news_tag_items_in_span (NewsStore *store, gint64 tag, const NewsSet *span, GError **error)
{
  g_autoptr (NewsSet) set = load_slots (store, SLOT (tag, roaring_bitmap_minimum (span)),
                                        SLOT (tag, roaring_bitmap_maximum (span)));
  return news_db_ok (store, error) ? g_steal_pointer (&set) : NULL;
}

guint64
news_tag_count_within (NewsStore *store, gint64 tag, const NewsSet *within)
{
  g_autoptr (NewsSet) items = load_slots (store, SLOT (tag, roaring_bitmap_minimum (within)),
                                          SLOT (tag, roaring_bitmap_maximum (within)));
  return roaring_bitmap_and_cardinality (items, within);
}

void
news_tags_add_bearers (NewsStore *store, const NewsSet *tags, NewsSet *items)
{
  NEWS_SET_EACH (each, tags)
    {
      g_autoptr (NewsSet) visible = load_tag (store, each.current_value);
      roaring_bitmap_or_inplace (items, visible);
    }
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT item, tags FROM items WHERE state != 0");
  while (!roaring_bitmap_is_empty (tags) && news_rows_next (rows))
    {
      g_autoptr (GArray) own = news_rows_tags (rows, 1);
      for (guint i = 0; i < own->len; i++)
        if (roaring_bitmap_contains (tags, g_array_index (own, gint64, i)))
          roaring_bitmap_add (items, news_rows_number (rows, 0));
    }
}

NewsSet *
news_all_items (NewsStore *store, GError **error)
{
  return news_tag_items (store, NEWS_TAG_ALL, error);
}

NewsSet *
news_tag_own_items (NewsStore *store, gint64 tag, GError **error)
{
  g_autoptr (NewsSet) set = news_tag_items (store, tag, error);
  if (set == NULL)
    return NULL;
  g_autoptr (NewsRows) rows = news_db_query (
      store,
      "SELECT bitmap FROM tags CROSS JOIN tag_sets ON slot BETWEEN tag << 16 AND tag << 16 | 65535"
      " WHERE facet = (SELECT facet FROM tags WHERE tag = ?1) AND parent = ?1",
      tag);
  while (news_rows_next (rows))
    {
      g_autoptr (NewsSet) below = bitmap_in_row (store, rows);
      roaring_bitmap_andnot_inplace (set, below);
    }
  return news_db_ok (store, error) ? g_steal_pointer (&set) : NULL;
}

GString *
news_tags_pack (GArray *tags)
{
  g_array_sort (tags, compare_numbers);
  GString *packed = g_string_sized_new (64);
  guint kept = 0;
  for (guint i = 0; i < tags->len; i++)
    {
      gint64 tag = g_array_index (tags, gint64, i);
      if (kept > 0 && tag == g_array_index (tags, gint64, kept - 1))
        continue;
      g_array_index (tags, gint64, kept++) = tag;
      news_put_number (packed, tag);
    }
  g_array_set_size (tags, kept);
  return packed;
}

GArray *
news_tags_unpack (const void *data, gsize size)
{
  GArray *tags = g_array_sized_new (FALSE, FALSE, sizeof (gint64), size);
  for (NewsCursor cursor = news_cursor (data, size);
       news_cursor_left (&cursor) > 0 && !cursor.damaged;)
    {
      gint64 tag = news_cursor_number (&cursor);
      g_array_append_val (tags, tag);
    }
  return tags;
}

GArray *
news_rows_tags (NewsRows *rows, int column)
{
  gsize size;
  const void *packed = news_rows_blob (rows, column, &size);
  return news_tags_unpack (packed, size);
}
