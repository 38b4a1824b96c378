/* The frame of migrations, with made-up ones. */

#include "base/files.h"
#include "db/db.h"
#include "db/schema.h"

#define TO_2 "ALTER TABLE settings ADD note TEXT; UPDATE settings SET note = 'second'"
#define TO_3 "UPDATE settings SET note = note || ' third'"

typedef struct
{
  char *dir;
  NewsStore *store;
} Fixture;

static void
set_up (Fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
  fixture->dir = g_dir_make_tmp ("newsfs-schema-XXXXXX", NULL);
  fixture->store = news_store_open (fixture->dir, NULL);
  news_db_script (fixture->store, "REPLACE INTO settings VALUES ('language', 'zh');"
                                  "PRAGMA user_version = 1");
}

static void
tear_down (Fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
  news_store_close (fixture->store);
  news_remove_tree (fixture->dir, NULL);
  g_free (fixture->dir);
}

static gboolean
migrate (NewsStore *store, const char *const *migrations, GError **error)
{
  return news_store_begin (store, error)
         && news_store_finish (store, news_schema_install (store, migrations, error), error);
}

static void
assert_state (NewsStore *store, gint64 format, const char *note)
{
  g_assert_cmpint (news_db_number (store, "PRAGMA user_version"), ==, format);
  g_autofree char *found = news_db_text (store, "SELECT note FROM settings");
  g_assert_cmpstr (found, ==, note);
  g_assert_true (news_db_ok (store, NULL) == (note != NULL));
}

static void
test_each_runs_once_and_in_order (Fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
  g_assert_true (migrate (fixture->store, (const char *[]){ TO_2, NULL }, NULL));
  assert_state (fixture->store, 2, "second");
  for (int i = 0; i < 2; i++)
    {
      g_assert_true (migrate (fixture->store, (const char *[]){ TO_2, TO_3, TO_3, NULL }, NULL));
      assert_state (fixture->store, 4, "second third third");
    }
}

static void
test_a_failure_undoes_all (Fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
  g_autoptr (GError) error = NULL;
  g_assert_false (
      migrate (fixture->store, (const char *[]){ TO_2, "DROP TABLE missing", NULL }, &error));
  g_assert_error (error, NEWS_ERROR, NEWS_ERROR_STORAGE);
  assert_state (fixture->store, 1, NULL);
}

static void
test_a_newer_format_is_left_alone (Fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
  g_autoptr (GError) error = NULL;
  g_assert_true (migrate (fixture->store, (const char *[]){ TO_2, TO_3, NULL }, NULL));
  g_assert_false (migrate (fixture->store, (const char *[]){ TO_2, NULL }, &error));
  g_assert_nonnull (strstr (error->message, "has format 3, and this newsfs reads up to format 2"));
  assert_state (fixture->store, 3, "second third");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/schema/order", Fixture, NULL, set_up, test_each_runs_once_and_in_order, tear_down);
  g_test_add ("/schema/failure", Fixture, NULL, set_up, test_a_failure_undoes_all, tear_down);
  g_test_add ("/schema/newer", Fixture, NULL, set_up, test_a_newer_format_is_left_alone, tear_down);
  return g_test_run ();
}
