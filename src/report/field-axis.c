/* The axis of a field that is no facet: the byline, or one of the rows' own columns.
 *
 * The index of values says which items share a value. An item's record is read only for the
 * spelling of a value that is new, or where the index also holds what it no longer shows. */
#include "base/extra.h"
#include "index/values.h"
#include "report/facts.h"

typedef struct
{
  NewsFacts *facts;
  NewsAxis *axis;
  GHashTable *members; /* by folded value */
  NewsSet *changed;    /* the items that have copies or corrections */
} Loader;

static char *
shown_value (const Loader *loader, guint32 item)
{
  const NewsFacts *facts = loader->facts;
  const char *name = loader->axis->dimension->name;
  g_autoptr (GPtrArray) then =
      facts->past != NULL && roaring_bitmap_contains (facts->past->reworded, item)
          ? news_past_records (facts->store, facts->past, item)
          : NULL;
  GError *error = NULL;
  g_autoptr (NewsRecord) record = then != NULL && then->len > 0
                                      ? g_ptr_array_steal_index (then, 0)
                                      : news_item_load_record (facts->store, item, &error);
  if (record == NULL)
    {
      news_db_fault (facts->store, error);
      return NULL;
    }
  if (news_extra_is_key (name))
    {
      g_autoptr (json_t) extra = news_extra_by_key (record);
      return g_strdup (news_json_get_text (extra, name));
    }
  g_autoptr (GPtrArray) values = news_field_values (news_field_named (name), record);
  return values->len > 0 ? g_strdup (values->pdata[0]) : NULL;
}

static guint32
find_member (const Loader *loader, const char *folded)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (loader->members, folded));
}

static guint32
member_by_record (Loader *loader, guint32 item)
{
  g_autofree char *value = shown_value (loader, item);
  g_autofree char *folded = value != NULL ? news_value_fold (value) : NULL;
  if (folded == NULL || find_member (loader, folded) != 0)
    return folded != NULL ? find_member (loader, folded) : 0;

  GStringChunk *keys = loader->facts->keys;
  char *key = g_string_chunk_insert (keys, folded);
  NewsMember member = { loader->axis->members->len, key, g_string_chunk_insert (keys, value) };
  g_array_append_val (loader->axis->members, member);
  g_hash_table_insert (loader->members, key, GUINT_TO_POINTER (member.number));
  return member.number;
}

static void
offer (guint32 item, NewsRows *rows, gpointer data)
{
  Loader *loader = data;
  const NewsPast *past = loader->facts->past;
  guint32 *member = &loader->axis->first[item].member;
  if (*member != 0 || !g_str_equal (news_rows_text (rows, 1), loader->axis->dimension->name)
      || (past != NULL && roaring_bitmap_contains (past->withheld, item)))
    return;
  if (!roaring_bitmap_contains (loader->changed, item))
    *member = find_member (loader, news_rows_text (rows, 2));
  if (*member == 0)
    *member = member_by_record (loader, item);
}

void
news_axis_load_field (NewsAxis *axis, NewsFacts *facts)
{
  g_autoptr (GHashTable) members = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (NewsSet) changed =
      news_db_set (facts->store, "SELECT item FROM items INDEXED BY copied_items WHERE copies > 0"
                                 " UNION ALL SELECT item FROM corrected_records");
  news_item_rows_read (facts->store, facts->set,
                       "SELECT item, field, folded FROM item_values WHERE item BETWEEN ?1 AND ?2",
                       offer, &(Loader){ facts, axis, members, changed });
}
