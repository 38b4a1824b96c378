/* A parsed query, printed and edited. */
#include "query/node.h"

static char *
edited (const char *text, NewsQueryEdit edit, const char *condition)
{
  g_autoptr (NewsQuery) query = news_query_parse (text, NULL);

  return news_query_edit (query, edit, condition, NULL);
}

static void
test_edits (void)
{
  static const struct
  {
    const char *query;
    NewsQueryEdit edit;
    const char *condition, *result;
  } cases[] = {
    { "", NEWS_QUERY_ADD, "lang:en", "lang:\"en\"" },
    { "rain OR", NEWS_QUERY_ADD, "lang:en", "rain lang:\"en\"" },
    { "rain NOT", NEWS_QUERY_ADD, "lang:en", "rain lang:\"en\"" },
    { "\"heavy rain", NEWS_QUERY_ADD, "source:\"A B\"", "heavy rain source:\"A B\"" },
    { "-(a OR b", NEWS_QUERY_ADD, "type:text", "-(a OR b) type:\"text\"" },
    { "about:a long day", NEWS_QUERY_ADD, "rain", "about:\"a long day\" rain" },
    { "a lang:en", NEWS_QUERY_ADD, "语言:EN", "a 语言:\"EN\"" },
    { "type:image,video a -type:audio", NEWS_QUERY_REPLACE, "type:text",
      "a -type:\"audio\" type:\"text\"" },
    { "a OR lang:en", NEWS_QUERY_REPLACE, "lang:zh", "(a OR lang:\"en\") lang:\"zh\"" },
    { "date:2023 =WHO (x date:2024)", NEWS_QUERY_CLEAR, "date:today", "=WHO x" },
    { "person:A person:B c NEAR/3 d", NEWS_QUERY_REMOVE, "人物:a", "person:\"B\" c NEAR/3 d" },
    { "tone:positive", NEWS_QUERY_ADD, "tone:negative", "tone:\"positive\" tone:\"negative\"" },
    { "date:today", NEWS_QUERY_ADD, "date:undated", "date:\"today\" date:\"undated\"" },
    { "!!", NEWS_QUERY_ADD, "lang:en", "?" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *result = edited (cases[i].query, cases[i].edit, cases[i].condition);
      g_assert_cmpstr (result, ==, cases[i].result);
    }
}

static void
describe (GString *out, const NewsQueryNode *node)
{
  g_string_append_printf (out, "(%d %u %s %d", node->kind, node->distance,
                          node->value != NULL ? node->value : "", node->bare != NULL);
  for (guint i = 0; node->pattern != NULL && i < node->pattern->n_slots; i++)
    {
      const NewsPatternSlot *slot = &node->pattern->slots[i];

      g_string_append_printf (out, " %" G_GUINT64_FORMAT "/%u/%u",
                              g_array_index (slot->ranges, NewsTermRange, 0).first,
                              slot->ranges->len, slot->cases);
    }
  for (guint i = 0; i < node->children->len; i++)
    describe (out, node->children->pdata[i]);
  g_string_append_c (out, ')');
}

/* So a facet's count is what choosing it finds. */
static void
test_adding_keeps_the_sense (void)
{
  static const char *const pieces[] = {
    "(",   ")",     "\"",       "-",      " ",       " ",      " ",         "*",  "=",
    ":",   ",",     "a",        "Run",    "震",      "“",      " OR ",      "OR", " NOT ",
    "NOT", " AND ", " NEAR/2 ", "title:", "source:", "about:", "type:text",
  };

  for (int round = 0; round < 20000; round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);

      for (int i = g_test_rand_int_range (0, 14); i > 0; i--)
        g_string_append (text, pieces[g_test_rand_int_range (0, G_N_ELEMENTS (pieces))]);
      g_autoptr (NewsQuery) query = news_query_parse (text->str, NULL);
      if (query == NULL || query->root->kind == NEWS_NODE_OR)
        continue;

      g_autofree char *printed = news_query_edit (query, NEWS_QUERY_ADD, "lang:en", NULL);
      g_autoptr (NewsQuery) again = news_query_parse (printed, NULL);
      g_autoptr (NewsQuery) condition = news_query_parse ("lang:en", NULL);
      g_autoptr (GString) wanted = g_string_new (NULL);
      g_autoptr (GString) got = g_string_new (NULL);

      news_node_add (query->root, g_ptr_array_steal_index (condition->root->children, 0));
      describe (wanted, query->root);
      if (again != NULL)
        describe (got, again->root);
      if (!g_string_equal (wanted, got))
        g_error ("<%s> was printed as <%s>", text->str, printed);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/query-edit/edits", test_edits);
  g_test_add_func ("/query-edit/adding-keeps-the-sense", test_adding_keeps_the_sense);
  return g_test_run ();
}
