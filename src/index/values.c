#include "index/values.h"

#include "base/extra.h"
#include "base/fold.h"
#include "base/terms.h"
#include "db/item-rows.h"
#include "index/indexes.h"
#include "index/words/index.h"

#include <xxhash.h>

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

typedef struct
{
  char *name;
  char *text;
  gboolean is_any;
  gboolean is_exact;
  NewsSet *found;
} Wanted;

static Wanted
wanted_of (NewsField field, const char *folded)
{
  const char *tab = field == NEWS_FIELD_EXTRA ? strchr (folded, '\t') : NULL;
  char *name = tab != NULL ? g_strndup (folded, tab - folded) : g_strdup (news_fields[field].name);
  folded = tab != NULL ? tab + 1 : folded;
  gboolean has_sign = field != NEWS_FIELD_ID && *folded == '=';
  return (Wanted){ name,
                   field == NEWS_FIELD_URL && !has_sign ? bare_url (folded)
                                                        : g_strdup (folded + has_sign),
                   g_str_equal (folded, "*"), has_sign || field == NEWS_FIELD_ID };
}

static void
clear_wanted (Wanted *wanted)
{
  g_free (wanted->name);
  g_free (wanted->text);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Wanted, clear_wanted)

static void
judge_row (guint32 item, NewsRows *rows, gpointer data)
{
  const Wanted *wanted = data;
  if (g_str_equal (news_rows_text (rows, 1), wanted->name)
      && (wanted->is_any
          || (wanted->is_exact ? g_str_equal (news_rows_text (rows, 2), wanted->text)
                               : has_as_words (news_rows_text (rows, 2), wanted->text))))
    roaring_bitmap_add (wanted->found, item);
}

NewsSet *
news_values_find (NewsStore *store, NewsField field, const char *folded, const NewsSet *among)
{
  g_auto (Wanted) wanted = wanted_of (field, folded);
  wanted.found = roaring_bitmap_create ();
  if (*wanted.text != '\0')
    news_item_rows_read (store, among,
                         "SELECT item, field, folded FROM item_values WHERE item BETWEEN ?1 AND ?2",
                         judge_row, &wanted);
  return wanted.found;
}

/* A word is a run of ASCII letters and digits, or any character outside ASCII. An id is one word.
 */
static void
add_terms (GArray *terms, const char *name, const char *value)
{
  gboolean is_id = g_str_equal (name, news_fields[NEWS_FIELD_ID].name);
  guint64 seed = XXH3_64bits (name, strlen (name));
  for (const char *at = value, *end; *at != '\0'; at = end)
    {
      end = is_id ? at + strlen (at) : g_utf8_next_char (at);
      while (g_ascii_isalnum (*at) && g_ascii_isalnum (*end))
        end++;
      if (is_id || g_ascii_isalnum (*at) || (guchar) *at >= 0x80)
        g_array_append_vals (
            terms, &(NewsTerm){ news_term_of_hash (XXH3_64bits_withSeed (at, end - at, seed)) }, 1);
    }
}

GArray *
news_value_terms (NewsField field, const char *folded)
{
  g_auto (Wanted) wanted = wanted_of (field, folded);
  GArray *terms = g_array_new (FALSE, FALSE, sizeof (NewsTerm));
  if (!wanted.is_any)
    add_terms (terms, wanted.name, wanted.text);
  return terms;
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

/* Returns: (transfer full): a field's name and a folded value, in turn, for all values. */
static GPtrArray *
values_of (const NewsRecord *record)
{
  GPtrArray *pairs = g_ptr_array_new_with_free_func (g_free);
  NEWS_EACH_FIELD (field, 0)
    {
      g_autoptr (GPtrArray) values = field->keys != NULL && field->facet == NEWS_FACET_NONE
                                         ? news_field_values (field, record)
                                         : NULL;
      for (guint i = 0; values != NULL && i < values->len; i++)
        {
          g_ptr_array_add (pairs, g_strdup (field->name));
          g_ptr_array_add (pairs, news_value_fold (values->pdata[i]));
        }
    }
  g_autoptr (json_t) extra = record->extra != NULL ? news_extra_by_key (record) : NULL;
  const char *key;
  const json_t *value;
  json_object_foreach (extra, key, value)
  {
    g_ptr_array_add (pairs, g_strdup (key));
    g_ptr_array_add (pairs, news_value_fold (json_string_value (value)));
  }
  return pairs;
}

/* Runs @sql with the item and each of the @pairs. Returns whether every run gave a number other
 * than 0. */
static gboolean
for_each_value (NewsStore *store, const char *sql, gint64 item, const GPtrArray *pairs)
{
  gboolean all = TRUE;
  for (guint i = 0; i < pairs->len; i += 2)
    all &= news_db_number (store, sql, item, (const char *) pairs->pdata[i],
                           (const char *) pairs->pdata[i + 1])
           != 0;
  return all;
}

static GBytes *
terms_of (const GPtrArray *pairs)
{
  g_autoptr (GArray) terms = g_array_new (FALSE, FALSE, sizeof (NewsTerm));
  for (guint i = 0; i < pairs->len; i += 2)
    add_terms (terms, pairs->pdata[i], pairs->pdata[i + 1]);
  return news_terms_pack ((const NewsTerm *) terms->data, terms->len);
}

static gboolean
add (NewsStore *store, gint64 item, const NewsRecord *record, GError **error)
{
  g_autoptr (GPtrArray) pairs = values_of (record);
  g_autoptr (GBytes) terms = terms_of (pairs);
  for_each_value (store, "REPLACE INTO item_values VALUES (?1, ?2, ?3, 0)", item, pairs);
  return news_db_ok (store, error) && news_index_add (store, item, terms, error);
}

static gboolean
take_away (NewsStore *store, gint64 item, const NewsRecord *record, GError **error)
{
  g_autoptr (GPtrArray) pairs = values_of (record);
  g_autoptr (GBytes) terms = terms_of (pairs);
  news_db_run (store, "DELETE FROM item_values WHERE item = ?1", item);
  return news_db_ok (store, error) && news_index_remove (store, item, terms, error);
}

static gboolean
verify (NewsStore *store, NewsSet **items, GError **error G_GNUC_UNUSED)
{
  *items = news_db_set (store, "SELECT DISTINCT item FROM item_values");
  return TRUE;
}

static gboolean
verify_item (NewsStore *store, gint64 item, const NewsRecord *record, GError **error)
{
  g_autoptr (GPtrArray) pairs = values_of (record);
  return for_each_value (store,
                         "SELECT 1 FROM item_values WHERE (item, field, folded) = (?1, ?2, ?3)",
                         item, pairs)
         || news_fail (error, NEWS_ERROR_STORAGE, "A search would not find it by all its fields");
}

static gboolean
begin_rebuild (NewsStore *store, GError **error)
{
  return news_db_commit (store, error, "UPDATE item_values SET retired = 1");
}

static gboolean
finish_rebuild (NewsStore *store, GError **error)
{
  return news_db_commit (store, error, "DELETE FROM item_values WHERE retired");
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
