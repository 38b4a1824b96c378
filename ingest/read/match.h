/* Tests of text against lists of words and regular expressions. */
#pragma once

#include <glib.h>
#include <string.h>

static inline gboolean
news_starts_with (const char *at, const char *end, const char *prefix)
{
  return (gsize) (end - at) >= strlen (prefix) && memcmp (at, prefix, strlen (prefix)) == 0;
}

/* Whether the @length bytes of @word are one of @list, such as "md|markdown", in any ASCII case. */
gboolean news_is_listed (const char *word, gsize length, const char *list);

/* Compiled on first use and kept. @pattern is a constant, and always comes with the same @flags. */
GRegex *news_regex (const char *pattern, GRegexCompileFlags flags);

/* These two ignore case. */
gboolean news_matches (const char *pattern, const char *text);

/* Returns: (transfer full) (nullable): the first match and its groups, with "" for an unused one.
 */
GStrv news_match_groups (const char *pattern, const char *text);
