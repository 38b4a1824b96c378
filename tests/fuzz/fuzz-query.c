/* Any text is a query or a wrong call with a readable message, and its snippets mark whole
 * characters. The query is looked for in its own text, so that it has hits. */
#include "query/query.h"
#include "tests/fuzz/fuzz.h"

static void
check_hits (const char *text, const GArray *hits)
{
  guint done = 0;

  for (guint i = 0; i < hits->len; i++)
    {
      NewsRange hit = g_array_index (hits, NewsRange, i);

      g_assert_true (done <= hit.start && hit.start < hit.end && hit.end <= strlen (text));
      g_assert_true (g_utf8_validate (text + hit.start, hit.end - hit.start, NULL));
      done = hit.end;
    }
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup (size > 0 ? (const char *) data : "", size);
  g_autoptr (GError) error = NULL;
  g_autoptr (NewsQuery) query = news_query_parse (text, &error);

  if (query == NULL)
    {
      g_assert_error (error, NEWS_ERROR, NEWS_ERROR_USAGE);
      g_assert_true (g_utf8_validate (error->message, -1, NULL));
      g_assert_true (strchr (text, ':') || !g_str_is_ascii (text) || size > NEWS_QUERY_MAX_BYTES);
      return 0;
    }

  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autoptr (GPtrArray) copies = g_ptr_array_new ();
  NewsRecord record = { .body = valid, .found.title = valid };
  g_autoptr (NewsSnippet) snippet =
      news_query_snippet (NULL, query, &(NewsItem){ .record = &record, .copies = copies });
  check_hits (snippet->text, snippet->hits);
  check_hits (valid, snippet->title_hits);
  return 0;
}
