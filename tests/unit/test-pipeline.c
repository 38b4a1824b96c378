/* The ways into the pipeline that take no file. */
#include "base/files.h"
#include "catalogue/items.h"
#include "ingest/pipeline/pipeline.h"

typedef struct
{
  char *dir;
  NewsPipeline *pipeline;
  GPtrArray *titles;
  GArray *receipts;
  guint n_staged, n_done, n_transient;
} Fixture;

static void
on_record (gpointer data, NewsRecord *record, const NewsReceipt *receipt)
{
  Fixture *fixture = data;
  const NewsPart *original = news_record_find_part (record, "original");
  g_assert_nonnull (record->terms);
  g_ptr_array_add (fixture->titles, g_strdup (record->found.title));
  fixture->n_staged += original != NULL && original->is_staged;
  if (receipt != NULL)
    g_array_append_val (fixture->receipts, *receipt);
}

static void
on_done (gpointer data, const NewsResult *result)
{
  Fixture *fixture = data;
  fixture->n_done++;
  fixture->n_transient += result->is_transient;
}

static void
set_up (Fixture *fixture, gconstpointer mode)
{
  fixture->dir = g_dir_make_tmp ("pipeline-XXXXXX", NULL);
  fixture->pipeline = news_pipeline_new (fixture->dir, GPOINTER_TO_INT (mode), NULL);
  fixture->titles = g_ptr_array_new_with_free_func (g_free);
  fixture->receipts = g_array_new (FALSE, FALSE, sizeof (NewsReceipt));
  g_assert_nonnull (fixture->pipeline);
}

static void
tear_down (Fixture *fixture, G_GNUC_UNUSED gconstpointer mode)
{
  g_clear_pointer (&fixture->pipeline, news_pipeline_free);
  news_remove_tree (fixture->dir, NULL);
  g_free (fixture->dir);
  g_ptr_array_unref (fixture->titles);
  g_array_unref (fixture->receipts);
}

static void
submit (Fixture *fixture, const char *text, NewsSubmission submission)
{
  static const NewsCallbacks callbacks = { .record = on_record, .done = on_done };
  g_autoptr (GBytes) bytes = text != NULL ? g_bytes_new (text, strlen (text)) : NULL;
  submission.bytes = bytes;
  submission.name = "upload.txt";
  submission.callbacks = &callbacks;
  submission.data = fixture;
  news_pipeline_submit (fixture->pipeline, &submission);
}

static gint64
event_of (Fixture *fixture, guint index)
{
  g_autoptr (NewsStore) store = news_store_open (fixture->dir, NULL);
  g_auto (NewsEntry) entry = { 0 };
  gint64 item = g_array_index (fixture->receipts, NewsReceipt, index).item;
  g_assert_true (news_entry_load (store, item, &entry, NULL));
  return entry.event;
}

static void
test_bytes (Fixture *fixture, G_GNUC_UNUSED gconstpointer mode)
{
  const char *ferry = "Ferry resumes\n\nThe harbour ferry runs again.";
  submit (fixture, ferry, (NewsSubmission){ .group = "mail" });
  submit (fixture, "Bank cuts rates\n\nLoans become cheaper.", (NewsSubmission){ .group = "mail" });
  submit (fixture, "Team wins cup\n\nFans cheered all night.", (NewsSubmission){ 0 });
  submit (fixture, ferry, (NewsSubmission){ 0 });
  news_pipeline_finish (fixture->pipeline);

  g_assert_cmpuint (fixture->receipts->len, ==, 4);
  g_assert_cmpint (event_of (fixture, 0), ==, event_of (fixture, 1));
  g_assert_cmpint (event_of (fixture, 0), !=, event_of (fixture, 2));
  g_assert_cmpint (g_array_index (fixture->receipts, NewsReceipt, 3).outcome, ==,
                   NEWS_FILED_UNCHANGED);
}

static void
test_records (Fixture *fixture, G_GNUC_UNUSED gconstpointer mode)
{
  const guint count = 300;
  for (guint i = 0; i < count; i++)
    {
      NewsRecord *record = news_record_new (NEWS_TYPE_TEXT);
      record->title = g_strdup_printf ("%u", i);
      record->body = g_strdup ("The harbour ferry runs again.");
      record->original = i % 2 == 0 ? g_bytes_new_static ("row", 3) : NULL;
      submit (fixture, NULL, (NewsSubmission){ .record = record });
    }
  news_pipeline_finish (fixture->pipeline);

  g_assert_cmpuint (fixture->titles->len, ==, count);
  for (guint i = 0; i < count; i++)
    g_assert_cmpuint (g_ascii_strtoull (fixture->titles->pdata[i], NULL, 10), ==, i);
  g_assert_cmpuint (fixture->n_staged, ==, count / 2);
  g_assert_cmpuint (fixture->receipts->len, ==, 0);
}

static void
test_abandoned (Fixture *fixture, G_GNUC_UNUSED gconstpointer mode)
{
  static const int cancelled = TRUE;
  submit (fixture, "Ferry resumes", (NewsSubmission){ .cancelled = &cancelled });
  news_pipeline_finish (fixture->pipeline);
  g_assert_cmpuint (fixture->n_transient, ==, 1);

  for (int i = 0; i < 500; i++)
    submit (fixture, "Bank cuts rates", (NewsSubmission){ 0 });
  g_clear_pointer (&fixture->pipeline, news_pipeline_free);
  g_assert_cmpuint (fixture->n_done, ==, 501);
  g_assert_cmpuint (fixture->receipts->len + fixture->n_transient, ==, 501);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  gconstpointer file = GINT_TO_POINTER (NEWS_PIPELINE_FILE);
  gconstpointer prepare = GINT_TO_POINTER (NEWS_PIPELINE_PREPARE);
  g_test_add ("/pipeline/bytes", Fixture, file, set_up, test_bytes, tear_down);
  g_test_add ("/pipeline/stories", Fixture, prepare, set_up, test_records, tear_down);
  g_test_add ("/pipeline/abandoned", Fixture, file, set_up, test_abandoned, tear_down);
  return g_test_run ();
}
