#include "report/publications.h"

#include "catalogue/name-rules.h"

typedef struct
{
  NewsFacts *facts;
  NewsPublications *publications;
  gint64 until;
  NewsSet *corrected;  /* items */
  GHashTable *by_name; /* spellings, and */
  GHashTable *by_tag;  /* tags, to 1 + their place in `sources` */
} Loader;

static gint64
find_source (Loader *loader, const char *name)
{
  guint place = GPOINTER_TO_UINT (g_hash_table_lookup (loader->by_name, name));
  if (place != 0)
    return place - 1;

  NewsStore *store = loader->facts->store;
  gint64 tag = news_tag_find_ruled (store, NEWS_FACET_SOURCE, name);
  if (tag == 0)
    return -1;
  place = GPOINTER_TO_UINT (g_hash_table_lookup (loader->by_tag, GSIZE_TO_POINTER (tag)));
  if (place == 0)
    {
      g_autofree char *key = news_db_text (store, "SELECT key FROM tags WHERE tag = ?1", tag);
      NewsMember source = { tag, g_string_chunk_insert (loader->publications->keys, key ?: name) };
      place = g_array_append_val (loader->publications->sources, source)->len;
      g_hash_table_insert (loader->by_tag, GSIZE_TO_POINTER (tag), GUINT_TO_POINTER (place));
    }
  g_hash_table_insert (loader->by_name, g_strdup (name), GUINT_TO_POINTER (place));
  return place - 1;
}

/* The columns are item, source, day, moment, arrived and version. */
static void
add (Loader *loader, guint32 item, NewsRows *rows)
{
  const char *name = news_rows_text (rows, 1);
  int day = news_rows_number (rows, 2);
  if (name == NULL || day == 0
      || (loader->facts->past != NULL && news_rows_number (rows, 4) > loader->until))
    return;
  gint64 source = find_source (loader, name);
  if (source < 0)
    return;

  NewsPublications *publications = loader->publications;
  NewsPublication publication = { source, publications->first[item],  news_day_to_count (day),
                                  item,   news_rows_number (rows, 5), news_rows_number (rows, 3) };
  publications->first[item] = publications->all->len;
  g_array_append_val (publications->all, publication);
}

static void
add_unless_corrected (guint32 item, NewsRows *rows, gpointer data)
{
  Loader *loader = data;
  if (!roaring_bitmap_contains (loader->corrected, item))
    add (loader, item, rows);
}

static void
add_corrected (Loader *loader)
{
  g_autoptr (NewsRows) rows = news_db_query (
      loader->facts->store,
      "SELECT item, source, day, moment, arrived, iif(is_shown AND EXISTS"
      " (SELECT 1 FROM corrections WHERE item = c.item AND field = 'date'), 0, version)"
      " FROM corrected_versions c"
      " WHERE item IN (SELECT item FROM corrections"
      "                WHERE field IN ('source', 'date') AND at <= ?1)",
      loader->until);
  while (news_rows_next (rows))
    {
      guint32 item = news_rows_number (rows, 0);
      roaring_bitmap_add (loader->corrected, item);
      if (roaring_bitmap_contains (loader->facts->set, item))
        add (loader, item, rows);
    }
}

NewsPublications *
news_publications_load (NewsFacts *facts)
{
  NewsPublications *publications = g_new (NewsPublications, 1);
  *publications = (NewsPublications){
    g_array_sized_new (FALSE, FALSE, sizeof (NewsPublication), facts->n_items + 1),
    g_new0 (guint32, facts->bound), g_array_new (FALSE, FALSE, sizeof (NewsMember)),
    g_string_chunk_new (4096)
  };
  g_array_set_size (publications->all, 1);

  g_autoptr (NewsSet) corrected = roaring_bitmap_create ();
  g_autoptr (GHashTable) by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) by_tag = g_hash_table_new (NULL, NULL);
  gint64 until = facts->past != NULL ? facts->past->moment : G_MAXINT64;
  Loader loader = { facts, publications, until, corrected, by_name, by_tag };
  add_corrected (&loader);
  news_item_rows_read (facts->store, facts->set,
                       "SELECT item, source, day, moment, arrived, version FROM versions"
                       " WHERE item BETWEEN ?1 AND ?2",
                       add_unless_corrected, &loader);
  return publications;
}

void
news_publications_free (NewsPublications *publications)
{
  g_array_unref (publications->all);
  g_free (publications->first);
  g_array_unref (publications->sources);
  g_string_chunk_free (publications->keys);
  g_free (publications);
}

NewsDate
news_publication_date (NewsStore *store, const NewsPublication *publication)
{
  GError *error = NULL;
  g_autoptr (NewsRecord) record = publication->version != 0
                                      ? news_version_load (store, publication->version, &error)
                                      : news_item_load_record (store, publication->item, &error);
  if (record == NULL)
    news_db_fault (store, error);
  return record != NULL ? record->found.date : (NewsDate){ 0 };
}
