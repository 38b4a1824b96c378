/* What needs no server: slicing, addresses, and answers that make no sense. */

#include "ingest/pipeline/cluster/answer.h"
#include "ingest/pipeline/cluster/estimate.h"
#include "ingest/pipeline/cluster/redis.h"

static void
add_pieces (GPtrArray *pieces, guint count, char *label, double cost)
{
  for (guint i = 0; i < count; i++)
    g_ptr_array_add (
        pieces, g_memdup2 (&(NewsPiece){ label, .records = 1, .cost = cost }, sizeof (NewsPiece)));
}

static void
test_skewed_work_is_balanced (void)
{
  g_autoptr (GPtrArray) pieces = g_ptr_array_new_with_free_func (g_free);
  add_pieces (pieces, 900, "busy", 0.1);
  add_pieces (pieces, 3, "heavy", 3);
  add_pieces (pieces, 10, "quiet", 0.1);
  g_autoptr (GPtrArray) unsplit = news_slice (pieces, 8, FALSE);
  g_assert_cmpuint (unsplit->len, ==, 3);

  g_autoptr (GPtrArray) slices = news_slice (pieces, 8, TRUE);
  double queues[8] = { 0 }, previous = G_MAXDOUBLE;
  guint64 records = 0;
  for (guint i = 0; i < slices->len; i++)
    {
      const NewsSlice *slice = slices->pdata[i];
      g_assert_cmpfloat (slice->cost, <=, previous);
      previous = slice->cost;
      queues[slice->queue] += slice->cost;
      records += slice->records;
    }
  g_assert_cmpuint (records, ==, pieces->len);
  for (guint i = 0; i < G_N_ELEMENTS (queues); i++)
    g_assert_cmpfloat_with_epsilon (queues[i], 12.5, 3);

  double loads[] = { -1, 50, 0 };
  g_free (news_place_queues (slices, 8, loads, 3));
  g_assert_cmpfloat (loads[0], ==, -1);
  g_assert_cmpfloat_with_epsilon (loads[1], loads[2], 15);
}

static void
test_no_queue_is_left_empty (void)
{
  g_autoptr (GPtrArray) pieces = g_ptr_array_new_with_free_func (g_free);
  add_pieces (pieces, 4, "video", 10);
  g_autoptr (GPtrArray) slices = news_slice (pieces, 4, TRUE);
  g_assert_cmpuint (slices->len, ==, 4);
  for (guint i = 0; i < slices->len; i++)
    g_assert_cmpuint (((NewsSlice *) slices->pdata[i])->queue, ==, i);
}

static void
test_addresses (void)
{
  const char *urls = "redis://me:se%2Ccret@a.test:7000/2, b.test,redis://secret@c.test";
  g_autoptr (GPtrArray) nodes = news_redis_nodes (urls, NULL);
  g_assert_cmpstr (news_redis_name (nodes->pdata[0]), ==, "a.test:7000/2");
  g_assert_cmpstr (news_redis_name (nodes->pdata[1]), ==, "b.test:6379");
  g_autofree char *hidden = news_redis_hide_passwords (urls);
  g_assert_cmpstr (hidden, ==, "redis://me:***@a.test:7000/2, b.test,redis://***@c.test");

  const char *const wrong[] = { "",         "a.test",          "http://a.test",
                                "redis://", "redis://a.test,", "redis://:secret@a.test:port" };
  for (gsize i = 0; i < G_N_ELEMENTS (wrong); i++)
    {
      g_autoptr (GError) error = NULL;
      g_assert_null (news_redis_nodes (wrong[i], &error));
      g_assert_error (error, NEWS_ERROR, NEWS_ERROR_USAGE);
      g_assert_null (strstr (error->message, "secret"));
    }
}

static gboolean
is_accepted (const char *url, gsize cut)
{
  g_autoptr (GString) file = g_string_new (NULL);
  news_put_text (file, "reply-0");
  news_put_text (file, url);
  news_put_number (file, 1);
  news_put_run (file, (guint8[NEWS_HASH_SIZE]){ 0 }, NEWS_HASH_SIZE);
  news_put_run (file, "12345678", 8);
  g_autoptr (GString) out = g_string_new (NULL);
  news_put_number (out, NEWS_REPLY_FILE);
  news_put_run (out, file->str, file->len);
  news_put_number (out, NEWS_REPLY_END);
  news_put_run (out, "", 1);

  g_autoptr (GBytes) message = g_bytes_new (out->str, out->len - cut);
  NewsCursor cursor = news_cursor_of (message);
  NewsAnswer *answer = news_answer_new ();
  news_answer_read (answer, &cursor, message, &(NewsDepot){ .prefix = "s3://news/lot/" });
  news_answer_free (answer);
  return !cursor.damaged;
}

static void
test_answers_are_checked (void)
{
  g_assert_true (is_accepted ("s3://news/lot/0", 0));
  g_assert_false (is_accepted ("s3://news/other/0", 0));
  g_assert_false (is_accepted ("s3://news/lot/../other/0", 0));
  for (gsize cut = 1; cut < 60; cut++)
    g_assert_false (is_accepted ("s3://news/lot/0", cut));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cluster/skewed-work-is-balanced", test_skewed_work_is_balanced);
  g_test_add_func ("/cluster/no-queue-is-left-empty", test_no_queue_is_left_empty);
  g_test_add_func ("/cluster/addresses", test_addresses);
  g_test_add_func ("/cluster/answers-are-checked", test_answers_are_checked);
  return g_test_run ();
}
