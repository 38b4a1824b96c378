#include "index/values.h"

#include "base/extra.h"
#include "base/fold.h"
#include "db/db.h"
#include "index/indexes.h"

static gboolean
has_as_words (const char *text, const char *words)
{
  gsize length = strlen (words);
  for (const char *at = text; (at = strstr (at, words)) != NULL; at++)
    if ((at == text || !g_ascii_isalnum (at[-1]) || !g_ascii_isalnum (*at))
        && (!g_ascii_isalnum (at[length]) || !g_ascii_isalnum (at[length - 1])))
      return TRUE;
  return FALSE;
}

/* One page goes by http and https, with "www." and a last slash or without. */
static char *
bare_url (const char *url)
{
  const char *host = strstr (url, "://");
  url = host != NULL && url + strcspn (url, "/") == host + 1 ? host + strlen ("://") : url;
  url += g_str_has_prefix (url, "www.") ? strlen ("www.") : 0;
  return g_strndup (url, strlen (url) - g_str_has_suffix (url, "/"));
}

NewsSet *
news_values_find (NewsStore *store, NewsField field, const char *folded, GError **error)
{
  const char *tab = field == NEWS_FIELD_EXTRA ? strchr (folded, '\t') : NULL;
  g_autofree char *name =
      tab != NULL ? g_strndup (folded, tab - folded) : g_strdup (news_fields[field].name);
  folded = tab != NULL ? tab + 1 : folded;
  gboolean is_any = g_str_equal (folded, "*"), is_exact = field != NEWS_FIELD_ID && *folded == '=';
  g_autofree char *wanted =
      field == NEWS_FIELD_URL && !is_exact ? bare_url (folded) : g_strdup (folded + is_exact);
  g_autoptr (NewsSet) items = roaring_bitmap_create ();
  g_autoptr (NewsRows) rows = news_db_query (
      store, "SELECT item, folded FROM item_values WHERE field = ?1 AND instr(folded, ?2)", name,
      is_any ? "" : wanted);
  while (*wanted != '\0' && news_rows_next (rows))
    if (is_any
        || (field == NEWS_FIELD_ID || is_exact ? g_str_equal (news_rows_text (rows, 1), wanted)
                                               : has_as_words (news_rows_text (rows, 1), wanted)))
      roaring_bitmap_add (items, news_rows_number (rows, 0));
  return news_db_ok (store, error) ? g_steal_pointer (&items) : NULL;
}

char *
news_value_fold (const char *value)
{
  g_autofree char *valid = g_utf8_make_valid (value, -1);
  return g_strstrip (news_fold (valid));
}

void
news_values_gather_extra_keys (NewsStore *store, gint64 item, GHashTable *keys)
{
  g_autoptr (NewsRows) rows = news_db_query (
      store,
      "SELECT field FROM item_values WHERE item = ?1 AND field GLOB '" NEWS_EXTRA_PREFIX "*'",
      item);
  while (news_rows_next (rows))
    if (!g_hash_table_contains (keys, news_rows_text (rows, 0)))
      g_hash_table_add (keys, g_strdup (news_rows_text (rows, 0)));
}

/* Runs @sql with the item, each field's name and each of its values. Returns whether every run
 * gave a number other than 0. */
static gboolean
for_each_value (NewsStore *store, const char *sql, gint64 item, const NewsRecord *record)
{
  gboolean all = TRUE;
  NEWS_EACH_FIELD (field, 0)
    {
      g_autoptr (GPtrArray) values = field->keys != NULL && field->facet == NEWS_FACET_NONE
                                         ? news_field_values (field, record)
                                         : NULL;
      for (guint i = 0; values != NULL && i < values->len; i++)
        {
          g_autofree char *folded = news_value_fold (values->pdata[i]);
          all &= news_db_number (store, sql, item, field->name, folded) != 0;
        }
    }
  g_autoptr (json_t) extra = record->extra != NULL ? news_extra_by_key (record) : NULL;
  const char *key;
  const json_t *value;
  json_object_foreach (extra, key, value)
  {
    g_autofree char *folded = news_value_fold (json_string_value (value));
    all &= news_db_number (store, sql, item, key, folded) != 0;
  }
  return all;
}

static gboolean
add (NewsStore *store, gint64 item, const NewsRecord *record, GError **error)
{
  for_each_value (store, "REPLACE INTO item_values VALUES (?1, ?2, ?3, 0)", item, record);
  return news_db_ok (store, error);
}

static gboolean
take_away (NewsStore *store, gint64 item, const NewsRecord *record G_GNUC_UNUSED, GError **error)
{
  news_db_run (store, "DELETE FROM item_values WHERE item = ?1", item);
  return news_db_ok (store, error);
}

static gboolean
verify (NewsStore *store, NewsSet **items, GError **error G_GNUC_UNUSED)
{
  *items = news_set_take_numbers (news_db_numbers (store, "SELECT DISTINCT item FROM item_values"));
  return TRUE;
}

static gboolean
verify_item (NewsStore *store, gint64 item, const NewsRecord *record, GError **error)
{
  return for_each_value (store,
                         "SELECT 1 FROM item_values WHERE (item, field, folded) = (?1, ?2, ?3)",
                         item, record)
         || news_fail (error, NEWS_ERROR_STORAGE, "A search would not find it by all its fields");
}

static gboolean
run_alone (NewsStore *store, const char *sql, GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  news_db_run (store, sql);
  return news_store_commit (store, error);
}

static gboolean
begin_rebuild (NewsStore *store, GError **error)
{
  return run_alone (store, "UPDATE item_values SET retired = 1", error);
}

static gboolean
finish_rebuild (NewsStore *store, GError **error)
{
  return run_alone (store, "DELETE FROM item_values WHERE retired", error);
}

const NewsIndex news_value_index = {
  .name = "The index of values",
  .add = add,
  .remove = take_away,
  .verify = verify,
  .verify_item = verify_item,
  .begin_rebuild = begin_rebuild,
  .finish_rebuild = finish_rebuild,
};
