/* "Did you mean". A word that no visible item has is replaced by the nearest spelling that the most
 * of them have. Only visible items count, so nothing is learnt of a hidden one's words. */
#include "query/edits.h"
#include "query/evaluate.h"
#include "query/term-lists.h"

#define MIN_LETTERS 4
#define MAX_LETTERS 32
#define MIN_LETTERS_FOR_TWO_EDITS 6
#define MAX_WORDS_TRIED 12
#define MAX_WORDS_MENDED 3

#define LETTERS "abcdefghijklmnopqrstuvwxyz"

/* Returns: (transfer full): @word with @letters in place of the @count bytes from @at. */
static char *
respell (const char *word, gsize at, gsize count, const char *letters)
{
  g_autofree char *start = g_strndup (word, at);

  return g_strconcat (start, letters, word + at + count, NULL);
}

/* A long word's term is a hash, so spellings are made and tried, not read from the index. */
static void
add_one_edit_away (GPtrArray *candidates, const char *word)
{
  for (gsize at = 0, length = strlen (word); at <= length; at++)
    {
      for (char letter[2] = "a"; *letter <= 'z'; ++*letter)
        {
          g_ptr_array_add (candidates, respell (word, at, 0, letter));
          if (at < length)
            g_ptr_array_add (candidates, respell (word, at, 1, letter));
        }
      if (at < length)
        g_ptr_array_add (candidates, respell (word, at, 1, ""));
      if (at + 1 < length)
        g_ptr_array_add (candidates,
                         respell (word, at, 2, (char[]){ word[at + 1], word[at], '\0' }));
    }
}

/* Among the words with the same first two letters that their terms spell out. */
static void
add_two_edits_away (GPtrArray *candidates, const NewsLookupSource *source, const char *word)
{
  g_autoptr (GArray) ranges = g_array_new (FALSE, FALSE, sizeof (NewsTermRange));
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  news_term_prefix_ranges ((char[]){ word[0], word[1], '\0' }, ranges);

  const NewsTermRange *range = &g_array_index (ranges, NewsTermRange, 0);
  for (guint i = 0; i < source->segments->len; i++)
    {
      g_auto (NewsSegmentReader) reader =
          news_segment_reader (source->store, &g_array_index (source->segments, NewsSegment, i));

      for (NewsTerm term = range->first;
           news_segment_reader_seek (&reader, news_list_key (term, FALSE))
           && (term = news_list_key_term (reader.key)) <= range->last;
           term++)
        {
          char *spelling = news_term_spelling (term);

          if (g_hash_table_add (seen, spelling) && news_edits_between (spelling, word) == 2)
            g_ptr_array_add (candidates, g_strdup (spelling));
        }
    }
}

/* Returns: (transfer full) (nullable): the spelling that the most items have; of equals, that with
 * the lowest term. */
static char *
choose (const NewsLookupSource *source, const NewsSet *visible, const GPtrArray *candidates)
{
  g_autofree NewsTerm *terms = g_new (NewsTerm, candidates->len);
  guint best = 0, most = 0;

  for (guint i = 0; i < candidates->len; i++)
    terms[i] = news_term_of_word (candidates->pdata[i]);

  g_autoptr (NewsTermLists) lists =
      news_term_lists_read (source->store, source->segments, terms, candidates->len);
  for (guint i = 0; i < candidates->len; i++)
    {
      NewsPostings all = news_term_lists_get (lists, terms[i]);
      guint count = 0;

      for (gsize j = 0; j < all.count; j++)
        count += roaring_bitmap_contains (visible, news_posting_item (all.postings[j]));
      if (count > most || (count == most && terms[i] < terms[best]))
        best = i;
      most = MAX (most, count);
    }
  return most > 0 ? g_strdup (candidates->pdata[best]) : NULL;
}

/* Returns: (transfer full) (nullable): another spelling, if no visible item has @word. */
static char *
mend_word (NewsLookupSource *source, const NewsSet *visible, const char *word)
{
  g_autoptr (NewsPattern) pattern = news_pattern_new (word, NEWS_PATTERN_INFLECTED);
  g_autoptr (NewsLookup) lookup = news_lookup_new (source, pattern, NEWS_TEXT_BODY);
  g_autoptr (NewsSet) items = news_lookup_candidates (lookup, NULL);
  g_autoptr (GPtrArray) candidates = g_ptr_array_new_with_free_func (g_free);

  if (roaring_bitmap_intersect (items, visible))
    return NULL;

  add_one_edit_away (candidates, word);
  char *best = choose (source, visible, candidates);
  if (best != NULL || strlen (word) < MIN_LETTERS_FOR_TWO_EDITS)
    return best;

  g_ptr_array_set_size (candidates, 0);
  add_two_edits_away (candidates, source, word);
  return choose (source, visible, candidates);
}

/* Whether a word or phrase that is wanted has @term. Keys, their values and operators have none. */
static gboolean
is_wanted (const NewsQueryNode *node, NewsTerm term)
{
  for (guint i = 0; news_node_is_text (node) && i < node->pattern->n_slots; i++)
    {
      const NewsPatternSlot *slot = &node->pattern->slots[i];

      for (guint j = 0; slot->prefix == NULL && j < slot->ranges->len; j++)
        if (g_array_index (slot->ranges, NewsTermRange, j).first == term)
          return TRUE;
    }
  for (guint i = 0; node->kind != NEWS_NODE_NOT && i < node->children->len; i++)
    if (is_wanted (node->children->pdata[i], term))
      return TRUE;
  return FALSE;
}

/* Returns: (transfer full) (nullable): the query's text with its unknown words replaced. */
static char *
mend_text (NewsStore *store, const NewsQuery *query, const NewsSet *visible)
{
  g_auto (NewsLookupSource) source = news_lookup_source (store, NULL);
  g_autoptr (GString) text = g_string_new (query->text);
  g_autoptr (GArray) tokens = news_tokens (query->text);
  guint tried = 0, mended = 0;

  for (guint i = tokens->len; i-- > 0 && tried < MAX_WORDS_TRIED && mended < MAX_WORDS_MENDED;)
    {
      const NewsToken *token = &g_array_index (tokens, NewsToken, i);
      g_autofree char *word = news_token_fold (query->text, token);
      gsize letters = strspn (word, LETTERS);

      if (word[letters] != '\0' || letters < MIN_LETTERS || letters > MAX_LETTERS
          || !is_wanted (query->root, token->term))
        continue;

      g_autofree char *better = mend_word (&source, visible, word);
      tried++;
      if (better == NULL)
        continue;

      gboolean is_upper = token->letter_case == NEWS_CASE_UPPER;
      for (gsize at = 0; better[at] != '\0'; at++)
        if (is_upper || (at == 0 && g_ascii_isupper (query->text[token->start])))
          better[at] = g_ascii_toupper (better[at]);
      g_string_erase (text, token->start, token->end - token->start);
      g_string_insert (text, token->start, better);
      mended++;
    }
  return mended > 0 ? g_strdup (text->str) : NULL;
}

gboolean
news_query_suggest (NewsStore *store, const NewsQuery *query, char **suggestion, GError **error)
{
  news_store_begin_reading (store);
  g_autoptr (NewsSet) visible = news_all_items (store, error);
  g_autofree char *text = visible != NULL ? mend_text (store, query, visible) : NULL;
  g_autoptr (NewsQuery) mended = text != NULL ? news_query_parse (text, NULL) : NULL;
  gboolean ok = visible != NULL && news_db_ok (store, error);
  g_autoptr (NewsSet) hits =
      ok && mended != NULL ? news_query_items (store, mended, NULL, NULL) : NULL;
  news_store_end_reading (store);

  *suggestion = hits != NULL && !roaring_bitmap_is_empty (hits) ? g_steal_pointer (&text) : NULL;
  return ok;
}
