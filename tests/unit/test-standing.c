/* The rules of docs/reference/versions.md, each in every order of its versions. */
#include "catalogue/standing.h"

#include <string.h>

#define NOW 1800000000
#define MAX_VERSIONS 4

typedef struct
{
  const char *issuer; /* NULL ends the list */
  gint64 revision;
  int hour; /* or 0 for no time */
  const char *body;
  NewsForm form;
  gboolean killed;
  gint64 embargo;
  const char *id;
} Sketch;

typedef struct
{
  const char *name;
  Sketch versions[MAX_VERSIONS];
  guint shown;
  guint dated_by;
  gboolean is_withdrawn;
  gint64 embargo;
  const char *doubt;
} Case;

/* clang-format off */
static const Case cases[] = {
  { "number-before-time", { { "a", 1, 5, "old" }, { "a", 2, 4, "new" } }, 1, 1 },
  { "time-without-number", { { "a", 0, 1, "old" }, { "a", 7, 2, "mid" }, { "a", 0, 3, "new" } }, 2, 0 },
  { "first-publisher", { { "a", 1, 1, "old" }, { "b", 9, 2, "old" }, { "a", 2, 3, "new" } }, 2, 0 },
  { "full-text", { { "b", 1, 1, "lead" }, { "a", 1, 2, "lead and rest" } }, 1, 1 },
  { "cut-by-its-publisher", { { "a", 1, 1, "lead and rest" }, { "b", 1, 2, "lead and rest" },
                              { "a", 2, 3, "lead" } }, 2, 0 },
  { "teaser", { { "a", 1, 1, "text" }, { "a", 2, 2, "blurb", NEWS_FORM_TEASER } }, 0, 0 },
  { "kill", { { "a", 1, 1, "text" }, { "a", 2, 2, .killed = TRUE }, { "b", 3, 3, "text" },
              { "a", 3, 3, "text", NEWS_FORM_ASSOCIATION } }, 3, 0, TRUE },
  { "kill-lifted", { { "a", 1, 1, .killed = TRUE }, { "a", 2, 2, "text" } }, 1, 1 },
  { "kill-in-doubt", { { "a", 0, 0, .killed = TRUE }, { "a", 2, 2, "text" } }, 1, 1, TRUE,
    .doubt = NEWS_DOUBT_ORDER },
  { "substitute", { { "a", 1, 1, "a long wrong text" }, { "a", 2, 2, .killed = TRUE },
                    { "a", 1, 3, "right", .id = "2" } }, 2, 0 },
  { "embargo", { { "a", 1, 1, "old" }, { "a", 2, 2, "new", .embargo = NOW + 1 } }, 1, 0,
    .embargo = NOW + 1 },
  { "embargo-over", { { "a", 1, 1, "text", .embargo = NOW } }, 0, 0 },
  { "embargo-shortened", { { "a", 1, 1, "old", .embargo = NOW + 9 },
                           { "a", 2, 2, "new", .embargo = NOW + 1 } }, 1, 0, .embargo = NOW + 1 },
  { "upload", { { "a", 1, 5, "text" }, { "uploads/x", 1, 1, "text and more" },
                { "uploads/x", 2, 2, .killed = TRUE } }, 0, 0 },
};
/* clang-format on */

static gboolean
is_fuller (const NewsRecord *full, const NewsRecord *trimmed)
{
  return strstr (full->body, trimmed->body) != NULL;
}

static NewsRecord
record_of (const Sketch *sketch)
{
  NewsDate date = { sketch->hour != 0 ? 20240302 : 0, TRUE, sketch->hour * 3600, TRUE };
  return (NewsRecord){ .format = (char *) "ninjs",
                       .id = (char *) (sketch->id ?: "1"),
                       .issuer = (char *) sketch->issuer,
                       .body = (char *) sketch->body,
                       .revision = sketch->revision,
                       .revised = date,
                       .form = sketch->form,
                       .killed = sketch->killed,
                       .embargo = sketch->embargo,
                       .found.date = date };
}

static void
check_orders (const Case *test, const NewsRecord *records, const NewsRecord **order, guint from,
              guint count)
{
  for (guint i = from; i < count; i++)
    {
      const NewsRecord *moved = order[i];
      order[i] = order[from];
      order[from] = moved;
      check_orders (test, records, order, from + 1, count);
      order[from] = order[i];
      order[i] = moved;
    }
  if (from < count)
    return;
  NewsStanding standing = news_standing_of (order, count, NOW, is_fuller);
  g_assert_cmpint (order[standing.shown] - records, ==, test->shown);
  g_assert_cmpint (order[standing.dated_by] - records, ==, test->dated_by);
  g_assert_cmpint (standing.is_withdrawn, ==, test->is_withdrawn);
  g_assert_cmpint (standing.embargo, ==, test->embargo);
  g_assert_cmpstr (standing.withdrawal_doubt ?: standing.embargo_doubt, ==, test->doubt);
}

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  NewsRecord records[MAX_VERSIONS];
  const NewsRecord *order[MAX_VERSIONS];
  guint count = 0;
  for (; count < MAX_VERSIONS && test->versions[count].issuer != NULL; count++)
    {
      records[count] = record_of (&test->versions[count]);
      order[count] = &records[count];
    }
  check_orders (test, records, order, 0, count);
}

static void
test_true_tie (void)
{
  NewsRecord a = record_of (&(Sketch){ "a", 0, 1, "one" });
  NewsRecord b = record_of (&(Sketch){ "a", 0, 1, "two" });
  g_assert_cmpuint (news_standing_of ((const NewsRecord *[]){ &a, &b }, 2, NOW, is_fuller).shown,
                    ==, 1);
  g_assert_cmpuint (news_standing_of ((const NewsRecord *[]){ &b, &a }, 2, NOW, is_fuller).shown,
                    ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/standing/", cases[i].name, NULL);
      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/standing/true-tie", test_true_tie);
  return g_test_run ();
}
