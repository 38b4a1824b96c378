#include "query/translate.h"

#include "base/fold.h"
#include "db/db.h"
#include "query/names.h"

#define MAX_NAME_WORDS 6
#define MAX_TRANSLATIONS 4

/* A name this short counts only in capitals: "WHO" and "US" are names, "who" and "us" are not. */
#define ACRONYM_LETTERS 3

static gboolean
is_chinese (const char *text)
{
  for (; *text != '\0'; text = g_utf8_next_char (text))
    if (g_unichar_get_script (g_utf8_get_char (text)) == G_UNICODE_SCRIPT_HAN)
      return TRUE;
  return FALSE;
}

/* Of several that are spelled so, the one with the most items. */
static gint64
find_name (NewsStore *store, const char *typed)
{
  g_autofree char *folded = news_fold (typed);

  if (strlen (typed) <= ACRONYM_LETTERS
      && (is_chinese (typed) || g_ascii_islower (typed[strlen (typed) - 1])))
    return 0;
  return news_db_number (store,
                         "SELECT tag FROM spellings CROSS JOIN tags USING (tag) WHERE folded = ?1"
                         " AND facet IN (?2, ?3, ?4) AND items > 0 ORDER BY items DESC LIMIT 1",
                         folded, NEWS_FACET_PERSON, NEWS_FACET_PLACE, NEWS_FACET_ORGANISATION);
}

static NewsPattern *
pattern_of (const char *folded)
{
  NewsPattern *pattern = news_pattern_new (folded, NEWS_PATTERN_AS_WRITTEN);

  if (pattern != NULL && !is_chinese (folded) && g_ascii_isalpha (*folded))
    pattern->slots->cases = strlen (folded) <= ACRONYM_LETTERS
                                ? 1 << NEWS_CASE_UPPER
                                : NEWS_ANY_CASE & ~(1 << NEWS_CASE_LOWER);
  return pattern;
}

/* Shortest first, and without those that hold a shorter one: 加沙 finds 加沙地带 too. */
static GPtrArray *
translations_of (NewsStore *store, gint64 tag, gboolean into_chinese)
{
  GPtrArray *patterns = g_ptr_array_new_with_free_func ((GDestroyNotify) news_pattern_free);
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT folded FROM spellings WHERE tag = ?1 AND length (folded) > 1"
                     " ORDER BY length (folded), folded",
                     tag);

  while (patterns->len < MAX_TRANSLATIONS && news_rows_next (rows))
    {
      const char *spelling = news_rows_text (rows, 0);
      g_autofree char *as_name = g_ascii_strup (spelling, -1);
      gboolean is_wanted = is_chinese (spelling) == into_chinese;

      for (guint i = 0; is_wanted && i < patterns->len; i++)
        {
          const NewsPattern *shorter = patterns->pdata[i];
          is_wanted = shorter->slots->cases == 1 << NEWS_CASE_UPPER
                      || !news_pattern_is_in (shorter, as_name);
        }

      NewsPattern *pattern = is_wanted ? pattern_of (spelling) : NULL;
      if (pattern != NULL)
        g_ptr_array_add (patterns, pattern);
    }
  return patterns;
}

/* Translates the longest name that @words begin with, and gives the number of its words. Each word
 * gets the whole translation: `Hong Kong` is `(Hong OR 香港) (Kong OR 香港)`. */
static guint
translate_name (NewsStore *store, NewsQueryNode **words, guint most, GHashTable *translations)
{
  g_autoptr (GString) name = g_string_new (NULL);
  gint64 tag = 0;
  guint count = 0;

  for (guint i = 0; i < most && words[i]->bare != NULL && words[i]->kind == words[0]->kind; i++)
    {
      gint64 longer = find_name (store, g_string_append (name, words[i]->bare)->str);

      g_string_append_c (name, ' ');
      tag = longer != 0 ? longer : tag;
      count = longer != 0 ? i + 1 : count;
    }
  if (tag == 0)
    return 0;

  g_autoptr (GPtrArray) patterns = translations_of (store, tag, !is_chinese (words[0]->bare));
  for (guint i = 0; i < count && patterns->len > 0; i++)
    g_hash_table_insert (translations, words[i], g_ptr_array_ref (patterns));
  return count;
}

static void
translate_below (NewsStore *store, const NewsQueryNode *node, GHashTable *translations)
{
  NewsQueryNode **children = (NewsQueryNode **) node->children->pdata;

  for (guint i = 0, taken; i < node->children->len; i += MAX (taken, 1))
    taken = translate_name (
        store, children + i,
        node->kind == NEWS_NODE_AND ? MIN (node->children->len - i, MAX_NAME_WORDS) : 1,
        translations);
  for (guint i = 0; i < node->children->len; i++)
    translate_below (store, children[i], translations);
}

GHashTable *
news_query_translations (NewsStore *store, const NewsQuery *query)
{
  GHashTable *translations =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);

  translate_below (store, query->root, translations);
  return translations;
}

static void
spell_names (NewsStore *store, const NewsQueryNode *node, GHashTable *spellings)
{
  for (guint i = 0; i < node->children->len; i++)
    spell_names (store, node->children->pdata[i], spellings);
  if (node->kind != NEWS_NODE_NAME || node->pattern == NULL
      || (node->facet != NEWS_FACET_PERSON && node->facet != NEWS_FACET_ORGANISATION))
    return;

  g_autoptr (GArray) tags = news_name_tags (store, node);
  GPtrArray *patterns = g_ptr_array_new_with_free_func ((GDestroyNotify) news_pattern_free);
  for (guint i = 0; i < tags->len && patterns->len < 2 * MAX_TRANSLATIONS; i++)
    for (int in_chinese = FALSE; in_chinese <= TRUE; in_chinese++)
      g_ptr_array_extend_and_steal (
          patterns, translations_of (store, g_array_index (tags, gint64, i), in_chinese));
  g_hash_table_insert (spellings, (gpointer) node, patterns);
}

GHashTable *
news_query_spellings (NewsStore *store, const NewsQuery *query)
{
  GHashTable *spellings = news_query_translations (store, query);

  spell_names (store, query->root, spellings);
  return spellings;
}
