/* Folding, tokens, inflection, patterns and the query parser: all that needs no store. */
#include "base/fold.h"
#include "base/terms.h"
#include "query/forms.h"
#include "query/node.h"

static void
test_fold (void)
{
  static const char *const pairs[][2] = {
    { "Straße, ŁÓDŹ!", "strasse, lodz!" },
    { "ＡＢＣ１２３", "abc123" },
    { "Cafe\xcc\x81 café", "cafe cafe" },
    { "İstanbul Ørsted", "istanbul orsted" },
    { "臺灣重慶滙豐", "台湾重庆汇丰" },
    { "O’Neil", "o'neil" },
    { "co\xc2\xadoperate", "cooperate" },
    { "Acme™ ﬁle", "acme™ file" },
    { "ガ 한국", "ガ 한국" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      g_autofree char *folded = news_fold (pairs[i][0]);
      g_assert_cmpstr (folded, ==, pairs[i][1]);
    }
  g_assert_cmpuint (news_fold_char (0x301), ==, 0);
  g_assert_true (news_is_han (g_utf8_get_char ("𠮷")));
  g_assert_false (news_is_han (g_utf8_get_char ("。")));
}

/* Keys fold their values before they are scanned, which folds them again. */
static void
test_fold_twice (void)
{
  for (gunichar character = 1; character < 0x33000; character++)
    if (g_unichar_validate (character))
      {
        char text[8] = { 0 };

        g_unichar_to_utf8 (character, text);
        g_autofree char *once = news_fold (text);
        g_autofree char *twice = news_fold (once);
        g_assert_cmpstr (once, ==, twice);
      }
}

static gboolean
is_form_of (const char *word, const char *form)
{
  g_autoptr (GPtrArray) forms = news_word_forms (word);

  return g_ptr_array_find_with_equal_func (forms, form, g_str_equal, NULL);
}

static void
test_forms (void)
{
  static const char *const together[] = {
    "flood floods flooded flooding",
    "city cities",
    "stop stops stopped stopping",
    "hope hopes hoped hoping",
    "tax taxes taxed",
    "die dies died dying",
    "run runs running ran",
    "go goes going went gone",
    "child children",
    "woman women",
    "mp mps",
    "use uses used using",
    "try tries tried trying",
    "agree agrees agreed agreeing",
    "travel travelled traveled travelling",
    "virus viruses",
    "bus buses",
    "building buildings",
    "hero heroes",
    "crisis crises",
    "add adds added adding",
    "see sees seeing saw",
    "need needs needed",
  };
  static const char *const apart[][2] = {
    { "news", "new" },           { "hoping", "hop" }, { "university", "universe" },
    { "cares", "car" },          { "loses", "los" },  { "founded", "find" },
    { "planes", "plan" },        { "his", "hi" },     { "wares", "war" },
    { "organization", "organ" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (together); i++)
    {
      g_auto (GStrv) words = g_strsplit (together[i], " ", -1);

      for (char **word = words; *word != NULL; word++)
        for (char **form = words; *form != NULL; form++)
          if (!is_form_of (*word, *form))
            g_test_fail_printf ("%s does not find %s", *word, *form);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (apart); i++)
    if (is_form_of (apart[i][0], apart[i][1]) || is_form_of (apart[i][1], apart[i][0]))
      g_test_fail_printf ("%s and %s are joined", apart[i][0], apart[i][1]);
}

static void
test_patterns (void)
{
  static const struct
  {
    const char *pattern, *text;
    gboolean found;
  } cases[] = {
    { "北京市", "今天北京市发生地震", TRUE },
    { "北京市", "北京，市民", FALSE },
    { "iphone预警", "地震iPhone预警", TRUE },
    { "iphone", "the iPhone15 is out", TRUE },
    { "obama plan", "Obama’s plans", TRUE },
    { "U.S.", "the U.S. said", TRUE },
    { "internationali*", "Internationalisation", TRUE },
    { "internationali*", "internationally", FALSE },
    { "моск*", "в Москве", TRUE },
    { "서울", "서울에서", TRUE },
    { "a4", "a 4", FALSE },
    { "3", "3½ hours", TRUE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (NewsPattern) pattern = news_pattern_new (cases[i].pattern, NEWS_PATTERN_INFLECTED);

      if (news_pattern_is_in (pattern, cases[i].text) != cases[i].found)
        g_test_fail_printf ("%s in %s", cases[i].pattern, cases[i].text);
    }
}

/* A text is scanned in parts. */
static void
test_phrase_at_any_distance (void)
{
  g_autoptr (NewsPattern) pattern = news_pattern_new ("grey heron nest", NEWS_PATTERN_AS_WRITTEN);
  g_autoptr (GString) text = g_string_new ("grey heron nest");

  for (guint words = 0; words < 400; words++, g_string_prepend (text, "grey "))
    g_assert_true (news_pattern_is_in (pattern, text->str));
  g_assert_false (news_pattern_is_in (pattern, g_string_append_c (text, 's')->str));
}

static guint
impact_of (GBytes *terms, const char *word)
{
  for (NewsTermReader each = news_term_reader (terms); news_term_reader_next (&each);)
    if (each.term == news_term_of_word (word))
      return each.impact;
  g_assert_not_reached ();
}

static void
test_terms (void)
{
  g_autoptr (NewsRecord) record = news_record_new (NEWS_TYPE_TEXT);
  GString *body = g_string_new ("once often often often often lead head");

  for (int i = 0; i < 5000; i++)
    g_string_append_printf (body, " w%d", i);
  record->body = g_string_free (body, FALSE);
  record->found.title = g_strdup ("Head");
  record->found.abstract = g_strdup ("Lead, head");

  g_autoptr (GBytes) terms = news_terms_of_record (record);
  guint count = 0;
  for (NewsTermReader each = news_term_reader (terms); news_term_reader_next (&each);)
    count++;
  g_assert_cmpuint (count, ==, 5004);
  g_assert_cmpuint (impact_of (terms, "head"), >=, NEWS_IMPACT_TITLE);
  g_assert_cmpuint (impact_of (terms, "lead"), ==, NEWS_IMPACT_ABSTRACT);
  g_assert_cmpuint (impact_of (terms, "often"), >, impact_of (terms, "once"));
}

static void
test_punctuation_never_fails (void)
{
  static const char *const pieces[] = { "(", ")",  "\"", "-", " ",    "*",    ":",     ",",
                                        "a", "震", "，", "“", "\xff", " OR ", " NOT ", "title:" };

  for (int round = 0; round < 5000; round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (GError) error = NULL;

      for (int i = g_test_rand_int_range (0, 24); i > 0; i--)
        g_string_append (text, pieces[g_test_rand_int_range (0, G_N_ELEMENTS (pieces))]);
      g_autoptr (NewsQuery) query = news_query_parse (text->str, &error);
      g_assert_true (query != NULL || g_str_has_prefix (error->message, "There is no key"));
    }
}

static void
test_limits (void)
{
  g_autofree char *deep = g_strnfill (NEWS_QUERY_MAX_BYTES, '(');
  g_autofree char *too_long = g_strnfill (NEWS_QUERY_MAX_BYTES + 1, 'a');
  g_autoptr (NewsQuery) query = news_query_parse (deep, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_nonnull (query);
  g_assert_null (news_query_parse (too_long, &error));
  g_assert_error (error, NEWS_ERROR, NEWS_ERROR_USAGE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/words/fold", test_fold);
  g_test_add_func ("/words/fold-twice", test_fold_twice);
  g_test_add_func ("/words/forms", test_forms);
  g_test_add_func ("/words/patterns", test_patterns);
  g_test_add_func ("/words/phrase-at-any-distance", test_phrase_at_any_distance);
  g_test_add_func ("/words/terms", test_terms);
  g_test_add_func ("/words/punctuation-never-fails", test_punctuation_never_fails);
  g_test_add_func ("/words/limits", test_limits);
  return g_test_run ();
}
