#include "ingest/read/match.h"

gboolean
news_is_listed (const char *word, gsize length, const char *list)
{
  for (const char *end;; list = end + 1)
    {
      end = strchrnul (list, '|');
      if ((gsize) (end - list) == length && g_ascii_strncasecmp (list, word, length) == 0)
        return TRUE;
      if (*end == '\0')
        return FALSE;
    }
}

GRegex *
news_regex (const char *pattern, GRegexCompileFlags flags)
{
  static GMutex lock;
  static GHashTable *compiled; /* under the lock */
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  if (compiled == NULL)
    compiled = g_hash_table_new (NULL, NULL);
  if (!g_hash_table_contains (compiled, pattern))
    g_hash_table_insert (compiled, (char *) pattern, g_regex_new (pattern, flags, 0, NULL));
  return g_hash_table_lookup (compiled, pattern);
}

gboolean
news_matches (const char *pattern, const char *text)
{
  return g_regex_match (news_regex (pattern, G_REGEX_CASELESS), text, 0, NULL);
}

GStrv
news_match_groups (const char *pattern, const char *text)
{
  GRegex *regex = news_regex (pattern, G_REGEX_CASELESS);
  g_autoptr (GMatchInfo) match = NULL;
  if (!g_regex_match (regex, text, 0, &match))
    return NULL;
  int count = g_regex_get_capture_count (regex) + 1;
  GStrv groups = g_new0 (char *, count + 1);
  for (int i = 0; i < count; i++)
    groups[i] = g_match_info_fetch (match, i) ?: g_strdup ("");
  return groups;
}
