#include "query/pattern.h"

#include "base/common-words.h"
#include "base/fold.h"
#include "query/forms.h"

static void
add_term (GArray *ranges, NewsTerm term)
{
  NewsTermRange range = { term, term, TRUE };
  guint at = 0;

  while (at < ranges->len && g_array_index (ranges, NewsTermRange, at).first < term)
    at++;
  g_array_insert_val (ranges, at, range);
}

static NewsPatternSlot
slot_of (const char *text, const NewsToken *token, NewsPatternFlags flags)
{
  NewsPatternSlot slot = { g_array_new (FALSE, FALSE, sizeof (NewsTermRange)), NULL, token->joined,
                           NEWS_ANY_CASE };
  g_autofree char *word = news_term_is_word (token->term) ? news_token_fold (text, token) : NULL;

  if (word != NULL && news_fold_char (g_utf8_get_char (text + token->end)) == '*')
    {
      slot.prefix = g_steal_pointer (&word);
      news_term_prefix_ranges (slot.prefix, slot.ranges);
    }
  else if (word != NULL && flags & NEWS_PATTERN_INFLECTED)
    {
      g_autoptr (GPtrArray) forms = news_word_forms (word);

      for (guint i = 0; i < forms->len; i++)
        add_term (slot.ranges, news_term_of_word (forms->pdata[i]));
      slot.common = news_common_word (token->term);
    }
  else
    add_term (slot.ranges, token->term);

  NewsLetterCase own = token->letter_case;
  if (!news_term_is_word (token->term))
    return slot;
  if (flags & NEWS_PATTERN_EXACT && slot.prefix == NULL)
    slot.cases = 1 << own;
  if (flags & NEWS_PATTERN_EXACT && (slot.prefix != NULL || own == NEWS_CASE_OTHER))
    slot.written = g_strndup (text + token->start, token->end - token->start);
  return slot;
}

NewsPattern *
news_pattern_new (const char *text, NewsPatternFlags flags)
{
  g_autoptr (GArray) tokens = news_tokens (text);

  if (tokens->len == 0)
    return NULL;

  NewsPattern *pattern = g_new (NewsPattern, 1);
  *pattern = (NewsPattern){ g_new (NewsPatternSlot, tokens->len), tokens->len };
  for (guint i = 0; i < tokens->len; i++)
    pattern->slots[i] = slot_of (text, &g_array_index (tokens, NewsToken, i), flags);
  return pattern;
}

NewsPattern *
news_pattern_of_terms (const GArray *terms)
{
  NewsPattern *pattern = g_new (NewsPattern, 1);

  *pattern = (NewsPattern){ g_new (NewsPatternSlot, terms->len), terms->len };
  for (guint i = 0; i < terms->len; i++)
    pattern->slots[i] =
        slot_of ("", &(NewsToken){ g_array_index (terms, NewsTerm, i) }, NEWS_PATTERN_AS_WRITTEN);
  return pattern;
}

void
news_pattern_free (NewsPattern *pattern)
{
  for (guint i = 0; i < pattern->n_slots; i++)
    {
      g_array_unref (pattern->slots[i].ranges);
      g_free (pattern->slots[i].prefix);
      g_free (pattern->slots[i].written);
    }
  g_free (pattern->slots);
  g_free (pattern);
}

gboolean
news_pattern_is_one_term (const NewsPattern *pattern)
{
  const NewsPatternSlot *slots = pattern->slots;

  return pattern->n_slots == 1
             ? slots->cases == NEWS_ANY_CASE && slots->written == NULL
             : pattern->n_slots == 2
                   && (slots[1].joined || (slots[0].common != 0 && slots[1].common != 0));
}

static int
compare_spans (gconstpointer a, gconstpointer b)
{
  NewsPosition first = ((const NewsSpan *) a)->first, second = ((const NewsSpan *) b)->first;

  return (first > second) - (first < second);
}

void
news_spans_sort (GArray *spans)
{
  g_array_sort (spans, compare_spans);
}

static guint64
distance_forwards (const GArray *earlier, const GArray *later)
{
  const NewsSpan *next = (const NewsSpan *) later->data;
  guint64 least = G_MAXUINT64;

  for (guint i = 0, from = 0; i < earlier->len; i++)
    {
      const NewsSpan *span = &g_array_index (earlier, NewsSpan, i);

      while (from < later->len && next[from].first <= span->first)
        from++;

      guint at = from;
      while (at < later->len && next[at].first <= span->last)
        at++;
      if (at < later->len)
        least = MIN (least, next[at].first - span->last);
    }
  return least;
}

guint64
news_spans_distance (const GArray *one, const GArray *other)
{
  guint64 forwards = distance_forwards (one, other), backwards = distance_forwards (other, one);

  return MIN (forwards, backwards);
}

/* The "iphone" of "iPhone15" has no case of its own. */
static gboolean
is_written_so (const NewsPatternSlot *slot, const char *text, const NewsToken *token,
               gboolean is_whole)
{
  if (!(slot->cases >> (is_whole ? token->letter_case : NEWS_CASE_OTHER) & 1))
    return FALSE;
  return slot->written == NULL
         || (strncmp (text + token->start, slot->written, strlen (slot->written)) == 0
             && (slot->prefix != NULL || strlen (slot->written) == token->end - token->start));
}

static gboolean
begins_with (const char *text, const NewsToken *token, const char *prefix)
{
  g_autofree char *word = news_token_fold (text, token);

  return g_str_has_prefix (word, prefix);
}

static inline gboolean
fits (const NewsPatternSlot *slot, const char *text, const NewsToken *token)
{
  if (slot->joined && !token->joined)
    return FALSE;

  for (guint i = 0; i < slot->ranges->len; i++)
    {
      const NewsTermRange *range = &g_array_index (slot->ranges, NewsTermRange, i);
      gboolean is_whole = token->term - range->first <= range->last - range->first;

      if (is_whole || token->letters == range->first)
        return (range->exact || begins_with (text, token, slot->prefix))
               && is_written_so (slot, text, token, is_whole);
    }
  return FALSE;
}

gboolean
news_pattern_find (const NewsPattern *pattern, const char *text, const GArray *tokens, guint *at)
{
  const GArray *ranges = pattern->slots->ranges;
  const NewsTerm lowest = g_array_index (ranges, NewsTermRange, 0).first;
  const NewsTerm span = g_array_index (ranges, NewsTermRange, ranges->len - 1).last - lowest;

  for (; *at + pattern->n_slots <= tokens->len; ++*at)
    {
      const NewsToken *first = &g_array_index (tokens, NewsToken, *at);
      guint matched = 0;

      /* A word's forms mostly sort together, so this spares nearly all tokens the loop over them.
       */
      if (first->term - lowest > span && first->letters == 0)
        continue;
      while (matched < pattern->n_slots && fits (&pattern->slots[matched], text, first + matched))
        matched++;
      if (matched == pattern->n_slots)
        return TRUE;
    }
  return FALSE;
}

gboolean
news_pattern_is_in (const NewsPattern *pattern, const char *text)
{
  g_autoptr (GArray) tokens = news_tokens (text);
  guint at = 0;

  return news_pattern_find (pattern, text, tokens, &at);
}
