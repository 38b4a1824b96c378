/* The write-ahead log stays short. */

#include "base/files.h"
#include "db/db.h"

#include <sys/stat.h>

#define MEGABYTE (1 << 20)
#define READING (20 * G_TIME_SPAN_MILLISECOND)

static int is_done; /* atomic */

/* Each reading begins before the last one ends. */
static gpointer
read_without_a_gap (gpointer dir)
{
  g_autoptr (NewsStore) first = news_store_open (dir, NULL), second = news_store_open (dir, NULL);
  NewsStore *handles[] = { first, second };
  news_store_begin_reading (first);
  for (guint turn = 1; !g_atomic_int_get (&is_done); turn++)
    {
      news_store_begin_reading (handles[turn % 2]);
      g_usleep (READING);
      news_store_end_reading (handles[(turn + 1) % 2]);
    }
  return NULL;
}

static void
test_readers_that_overlap (void)
{
  g_autofree char *dir = g_dir_make_tmp ("newsfs-log-XXXXXX", NULL);
  g_autofree char *log = g_build_filename (dir, "catalogue.db-wal", NULL);
  g_autoptr (NewsStore) store = news_store_open (dir, NULL);
  GThread *readers = g_thread_new ("readers", read_without_a_gap, dir);
  struct stat status;
  for (int size = 0; size < 300; size += 2)
    {
      g_assert_true (news_store_begin (store, NULL));
      news_db_run (store, "REPLACE INTO records VALUES (1, randomblob(?1))", MEGABYTE + size);
      news_db_run (store, "REPLACE INTO records VALUES (2, randomblob(?1))", MEGABYTE + size);
      g_assert_true (news_store_commit (store, NULL));
      g_assert_cmpint (stat (log, &status), ==, 0);
      g_assert_cmpint (status.st_size, <, 250 * MEGABYTE);
    }
  g_atomic_int_set (&is_done, TRUE);
  g_thread_join (readers);
  g_clear_pointer (&store, news_store_close);
  news_remove_tree (dir, NULL);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/log/readers-that-overlap", test_readers_that_overlap);
  return g_test_run ();
}
