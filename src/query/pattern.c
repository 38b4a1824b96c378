#include "query/pattern.h"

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
  NewsPatternSlot slot = { g_array_new (FALSE, FALSE, sizeof (NewsTermRange)), NULL,
                           token->joined };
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
    }
  else
    add_term (slot.ranges, token->term);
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

void
news_pattern_free (NewsPattern *pattern)
{
  for (guint i = 0; i < pattern->n_slots; i++)
    {
      g_array_unref (pattern->slots[i].ranges);
      g_free (pattern->slots[i].prefix);
    }
  g_free (pattern->slots);
  g_free (pattern);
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

      if (token->term - range->first <= range->last - range->first
          || token->letters == range->first)
        return range->exact || begins_with (text, token, slot->prefix);
    }
  return FALSE;
}

gboolean
news_pattern_find (const NewsPattern *pattern, const char *text, const GArray *tokens, guint *at)
{
  for (; *at + pattern->n_slots <= tokens->len; ++*at)
    {
      const NewsToken *first = &g_array_index (tokens, NewsToken, *at);
      guint matched = 0;

      while (matched < pattern->n_slots && fits (&pattern->slots[matched], text, first + matched))
        matched++;
      if (matched == pattern->n_slots)
        return TRUE;
    }
  return FALSE;
}

gboolean
news_pattern_is_in_scanned (const NewsPattern *pattern, const char *text, NewsScannedText *scanned)
{
  if (scanned->tokens == NULL)
    *scanned =
        (NewsScannedText){ news_scanner (text), g_array_new (FALSE, FALSE, sizeof (NewsToken)) };
  for (guint at = 0; !news_pattern_find (pattern, text, scanned->tokens, &at);)
    {
      if (scanned->has_ended)
        return FALSE;
      scanned->has_ended = !news_scanner_extend (&scanned->scanner, scanned->tokens);
    }
  return TRUE;
}

gboolean
news_pattern_is_in (const NewsPattern *pattern, const char *text)
{
  NewsScannedText scanned = { 0 };
  gboolean is_in = news_pattern_is_in_scanned (pattern, text, &scanned);

  g_array_unref (scanned.tokens);
  return is_in;
}
