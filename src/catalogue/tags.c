#include "base/fold.h"
#include "catalogue/tag-sets.h"
#include "db/db.h"

#define MAX_REMEMBERED 50000

#define TAG_COLUMNS "tag, facet, parent, key, english, chinese, items"

/* Keys to their tags, for each facet. */
typedef struct
{
  GHashTable *tags[NEWS_N_FACETS];
} Known;

static gpointer
create (NewsStore *store G_GNUC_UNUSED)
{
  Known *known = g_new (Known, 1);
  for (int facet = 0; facet < NEWS_N_FACETS; facet++)
    known->tags[facet] = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return known;
}

static void
forget (gpointer state)
{
  for (int facet = 0; facet < NEWS_N_FACETS; facet++)
    g_hash_table_remove_all (((Known *) state)->tags[facet]);
}

static void
free_known (gpointer state)
{
  for (int facet = 0; facet < NEWS_N_FACETS; facet++)
    g_hash_table_unref (((Known *) state)->tags[facet]);
  g_free (state);
}

static const NewsModule module = { .create = create, .outdate = forget, .free = free_known };

static const char *
last_level (NewsFacet facet, const char *key)
{
  const char *slash = news_facet_is (facet, NEWS_LEVELS) ? strrchr (key, '/') : NULL;
  return slash != NULL ? slash + 1 : key;
}

void
news_tag_free (NewsTag *tag)
{
  if (tag == NULL)
    return;
  g_free (tag->key);
  g_free (tag->name);
  g_free (tag);
}

static NewsTag *
tag_in_row (NewsRows *rows, gboolean in_chinese)
{
  NewsTag *tag = g_new (NewsTag, 1);
  *tag =
      (NewsTag){ news_rows_number (rows, 0), news_rows_number (rows, 1), news_rows_number (rows, 2),
                 g_strdup (news_rows_text (rows, 3)), .count = news_rows_number (rows, 6) };
  const char *name = news_rows_text (rows, in_chinese ? 5 : 4);
  tag->name = g_strdup (name != NULL ? name : last_level (tag->facet, tag->key));
  return tag;
}

NewsTag *
news_tag_load (NewsStore *store, gint64 tag, GError **error)
{
  gboolean in_chinese = news_store_speaks_chinese (store);
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT " TAG_COLUMNS " FROM tags WHERE tag = ?1", tag);
  return news_rows_next (rows) ? tag_in_row (rows, in_chinese)
                               : news_db_missing (store, error, "There is no such tag");
}

static void
remember (NewsStore *store, NewsFacet facet, const char *key, gint64 tag)
{
  GHashTable *tags = ((Known *) news_db_module (store, &module))->tags[facet];
  if (g_hash_table_size (tags) >= MAX_REMEMBERED)
    g_hash_table_remove_all (tags);
  if (tag != 0)
    g_hash_table_insert (tags, g_strdup (key), GSIZE_TO_POINTER (tag));
}

/* Signs that can tell two sources apart, as in CCTV-5+, stay. */
static char *
source_form (const char *folded)
{
  const char *start = folded, *end = folded + strlen (folded);
  if (g_str_has_prefix (start, "the ") || g_str_has_prefix (start, "www."))
    start += 4;
  else if (g_str_has_suffix (start, ", the"))
    end -= 5;
  GString *form = g_string_new (NULL);
  for (const char *at = start; at < end; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);
      gboolean parts_digits =
          at > start && g_ascii_isdigit (at[-1]) && g_ascii_isdigit (*g_utf8_next_char (at));
      if (character == '&')
        g_string_append (form, "and");
      else if (parts_digits || g_utf8_strchr (" .,:-–_'’\"“”·《》", -1, character) == NULL)
        g_string_append_unichar (form, character);
    }
  return g_string_free (form->len > 0 ? form : g_string_assign (form, folded), FALSE);
}

char *
news_tag_form (NewsFacet facet, const char *key)
{
  g_autofree char *form = news_facet_is (facet, NEWS_FOLDED) ? news_fold (key) : g_strdup (key);
  return facet == NEWS_FACET_SOURCE ? source_form (form) : g_steal_pointer (&form);
}

/* The oldest tag of the same form. */
static gint64
find_variant (NewsStore *store, NewsFacet facet, const char *key)
{
  if (!news_facet_is (facet, NEWS_FOLDED))
    return 0;
  /* A tag's other spellings, such as a surname, may belong to someone else as well. */
  g_autofree char *folded = news_tag_form (facet, last_level (facet, key));
  g_autofree char *whole = news_tag_form (facet, key);
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT tag, key FROM spellings CROSS JOIN tags USING (tag)"
                     " WHERE folded = ?1 AND facet = ?2 ORDER BY tag",
                     folded, facet);
  while (news_rows_next (rows))
    {
      g_autofree char *own = news_tag_form (facet, news_rows_text (rows, 1));
      if (g_str_equal (own, whole))
        return news_rows_number (rows, 0);
    }
  return 0;
}

gint64
news_tag_find (NewsStore *store, NewsFacet facet, const char *key)
{
  news_store_outside_changes (store);
  Known *known = news_db_module (store, &module);
  gint64 tag = GPOINTER_TO_SIZE (g_hash_table_lookup (known->tags[facet], key));
  if (tag != 0)
    return tag;
  tag = news_db_number (store, "SELECT tag FROM tags WHERE facet = ?1 AND key = ?2", facet, key);
  /* An upgraded store may have a tag for each spelling of a source. */
  if (tag == 0 || facet == NEWS_FACET_SOURCE)
    tag = find_variant (store, facet, key) ?: tag;
  remember (store, facet, key, tag);
  return tag;
}

GArray *
news_tags_spelled (NewsStore *store, NewsFacet facet, gint64 parent, const char *spelling,
                   GError **error)
{
  g_autofree char *folded = news_fold (spelling);
  g_autofree char *form = facet == NEWS_FACET_SOURCE ? source_form (folded) : NULL;
  g_autoptr (GArray) tags = news_db_numbers (
      store,
      "SELECT tag FROM spellings CROSS JOIN tags USING (tag)"
      " WHERE folded IN (?1, ?6) AND facet = ?2 AND ?3 IN (parent, -1) GROUP BY tag"
      " ORDER BY coalesce(iif(?5, chinese, english) = ?4,"
      "                   substr('/' || key, -length(?4) - 1) = '/' || ?4) DESC, items DESC",
      folded, facet, parent, spelling, news_store_speaks_chinese (store), form);
  return news_db_ok (store, error) ? g_steal_pointer (&tags) : NULL;
}

GPtrArray *
news_tags_list (NewsStore *store, NewsFacet facet, gint64 parent, const NewsSet *within,
                gint64 after, guint limit, GError **error)
{
  g_autoptr (GPtrArray) tags = g_ptr_array_new_with_free_func ((GDestroyNotify) news_tag_free);
  gboolean in_chinese = news_store_speaks_chinese (store);
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT " TAG_COLUMNS " FROM tags"
                     " WHERE facet = ?1 AND parent = ?2 AND tag > ?3 AND items > 0 ORDER BY tag",
                     facet, parent, after);
  while ((limit == 0 || tags->len < limit) && news_rows_next (rows))
    {
      guint64 count = within != NULL
                          ? news_tag_count_within (store, news_rows_number (rows, 0), within)
                          : (guint64) news_rows_number (rows, 6);
      if (count == 0)
        continue;
      NewsTag *tag = tag_in_row (rows, in_chinese);
      tag->count = count;
      g_ptr_array_add (tags, tag);
    }
  return news_db_ok (store, error) ? g_steal_pointer (&tags) : NULL;
}

static void
add_spelling (NewsStore *store, gint64 tag, const char *spelling)
{
  if (spelling == NULL)
    return;
  g_autofree char *folded = news_fold (spelling);
  news_db_run (store, "INSERT OR IGNORE INTO spellings VALUES (?1, ?2)", folded, tag);
}

static void
spell_key (NewsStore *store, gint64 tag, NewsFacet facet, const char *key)
{
  add_spelling (store, tag, last_level (facet, key));
  g_autofree char *form = facet == NEWS_FACET_SOURCE ? news_tag_form (facet, key) : NULL;
  add_spelling (store, tag, form);
}

static gint64
ensure_level (NewsStore *store, NewsFacet facet, gint64 parent, const char *key)
{
  gint64 tag = news_tag_find (store, facet, key);
  if (tag != 0)
    return tag;
  tag = news_db_insert (store, "INSERT INTO tags (facet, parent, key) VALUES (?1, ?2, ?3)", facet,
                        parent, key);
  spell_key (store, tag, facet, key);
  remember (store, facet, key, tag);
  return tag;
}

void
news_tags_ensure (NewsStore *store, NewsFacet facet, const char *key, GArray *tags)
{
  if (key == NULL || *key == '\0')
    return;
  gint64 tag = 0;
  for (const char *slash = news_facet_is (facet, NEWS_LEVELS) ? strchr (key, '/') : NULL;
       slash != NULL; slash = strchr (slash + 1, '/'))
    {
      g_autofree char *upper = g_strndup (key, slash - key);
      tag = ensure_level (store, facet, tag, upper);
      g_array_append_val (tags, tag);
    }
  tag = ensure_level (store, facet, tag, key);
  g_array_append_val (tags, tag);
}

/* Two siblings may translate alike, and a directory cannot list one name twice. */
static char *
distinct_name (NewsStore *store, gint64 tag, const char *name, const char *own_name)
{
  if (name == NULL || g_str_equal (name, own_name))
    return NULL;
  g_autofree char *folded = news_fold (name);
  gboolean is_taken = news_db_number (
      store,
      "SELECT 1 FROM spellings CROSS JOIN tags other USING (tag) CROSS JOIN tags own"
      " WHERE folded = ?1 AND own.tag = ?2 AND other.tag != ?2"
      " AND other.facet = own.facet AND other.parent = own.parent"
      " AND (?3 IN (other.english, other.chinese)"
      "      OR substr('/' || other.key, -length(?3) - 1) = '/' || ?3)",
      folded, tag, name);
  return is_taken ? g_strdup_printf ("%s (%s)", name, own_name) : g_strdup (name);
}

void
news_tag_spell (NewsStore *store, NewsFacet facet, const char *key, const NewsSpellings *spellings)
{
  g_autoptr (GArray) levels = g_array_new (FALSE, FALSE, sizeof (gint64));
  news_tags_ensure (store, facet, key, levels);
  if (levels->len == 0)
    return;
  gint64 tag = g_array_index (levels, gint64, levels->len - 1);

  g_autofree char *english =
      distinct_name (store, tag, spellings->english, last_level (facet, key));
  g_autofree char *chinese =
      distinct_name (store, tag, spellings->chinese, last_level (facet, key));
  news_db_run (store,
               "UPDATE tags SET english = ifnull(english, ?2), chinese = ifnull(chinese, ?3)"
               " WHERE tag = ?1",
               tag, english, chinese);
  if (spellings->is_city)
    news_db_run (store, "INSERT OR IGNORE INTO cities VALUES (?1)", key);
  const char *names[] = { english, chinese, spellings->english, spellings->chinese };
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    add_spelling (store, tag, names[i]);
  for (guint i = 0; spellings->others != NULL && i < spellings->others->len; i++)
    add_spelling (store, tag, spellings->others->pdata[i]);
}

void
news_tags_reset_spellings (NewsStore *store)
{
  news_db_script (store, "DELETE FROM spellings; UPDATE tags SET english = NULL, chinese = NULL");
  g_autoptr (NewsRows) rows = news_db_query (store, "SELECT tag, facet, key FROM tags");
  while (news_rows_next (rows))
    spell_key (store, news_rows_number (rows, 0), news_rows_number (rows, 1),
               news_rows_text (rows, 2));
}

void
news_tags_spell_sources (NewsStore *store)
{
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT tag, key FROM tags WHERE facet = ?1", NEWS_FACET_SOURCE);
  while (news_rows_next (rows))
    spell_key (store, news_rows_number (rows, 0), NEWS_FACET_SOURCE, news_rows_text (rows, 1));
  forget (news_db_module (store, &module));
}

void
news_tag_respell (NewsStore *store, gint64 tag, const char *key)
{
  g_autoptr (NewsTag) old = news_tag_load (store, tag, NULL);
  if (old == NULL || g_str_equal (old->key, key))
    return;
  /* An empty tag from before an upgrade may have the key. Reports of the past need it, so the two
   * swap, by way of a key that no tag can have. */
  gint64 other =
      news_db_number (store, "SELECT tag FROM tags WHERE facet = ?1 AND key = ?2", old->facet, key);
  static const char set_key[] = "UPDATE tags SET key = ?2 WHERE tag = ?1";
  news_db_run (store, set_key, other, "");
  news_db_run (store, set_key, tag, key);
  news_db_run (store, set_key, other, old->key);
  spell_key (store, tag, old->facet, key);
}

void
news_tag_delete (NewsStore *store, gint64 tag)
{
  news_db_run (store, "DELETE FROM tags WHERE tag = ?1", tag);
  news_db_run (store, "DELETE FROM ruled_items WHERE rule = -?1", tag);
  forget (news_db_module (store, &module));
}
