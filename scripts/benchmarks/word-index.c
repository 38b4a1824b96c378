/* Times the word index by itself, in CPU time. `bench-word-index STORE` indexes the items afresh,
 * and prints the seconds and the bytes. `bench-word-index STORE QUERY…` changes nothing, and prints
 * for each query the seconds of the first 20 hits, the seconds of counting, and the count. */
#include "base/terms.h"
#include "db/db.h"
#include "index/words/index.h"
#include "query/query.h"

#include <stdio.h>
#include <time.h>

#define ITEMS_IN_COMMIT 2000
#define RUNS 25

static double
now (void)
{
  return (double) clock () / CLOCKS_PER_SEC;
}

static double
index_afresh (NewsStore *store)
{
  gint64 last = news_db_number (store, "SELECT max (item) FROM items");
  double loading = 0, start = now ();

  news_store_begin (store, NULL);
  news_index_clear (store, NULL);
  for (gint64 item = 1; item <= last; item++)
    {
      loading -= now ();
      g_autoptr (NewsRecord) record = news_item_load_record (store, item, NULL);
      loading += now ();

      g_autoptr (GBytes) terms = record != NULL ? news_terms_of_record (record) : NULL;
      news_index_add (store, item, terms, NULL);
      if (item % ITEMS_IN_COMMIT == 0 && news_store_commit (store, NULL))
        news_store_begin (store, NULL);
    }
  news_store_commit (store, NULL);
  return now () - start - loading;
}

static void
time_query (NewsStore *store, const NewsQuery *query)
{
  double start = now ();
  guint64 count = 0;

  for (int run = 0; run < RUNS; run++)
    g_array_unref (news_query_page (store, query, NULL, NEWS_ORDER_RANK, 20, NULL));

  double middle = now ();
  for (int run = 0; run < RUNS; run++)
    {
      g_autoptr (NewsSet) items = news_query_items (store, query, NULL, NULL);
      count = roaring_bitmap_get_cardinality (items);
    }
  printf ("%f %f %" G_GUINT64_FORMAT "\n", (middle - start) / RUNS, (now () - middle) / RUNS,
          count);
}

int
main (int argc, char **argv)
{
  NewsStore *store = argc > 1 ? news_store_open (argv[1], NULL) : NULL;

  if (store == NULL)
    return 2;

  if (argc == 2)
    {
      double seconds = index_afresh (store);
      printf ("%f %" G_GINT64_FORMAT "\n", seconds,
              news_db_number (store, "SELECT sum (pgsize) FROM dbstat WHERE name GLOB 'index_*'"));
    }
  for (int i = 2; i < argc; i++)
    {
      g_autoptr (NewsQuery) query = news_query_parse (argv[i], NULL);
      time_query (store, query);
    }

  gboolean ok = news_db_ok (store, NULL);
  news_store_close (store);
  return !ok;
}
