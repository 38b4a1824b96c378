#include "base/furniture.h"

#include "base/embedded.h"

#include <string.h>

NEWS_EMBEDDED (furniture_regex);

/* Furniture names one of these, so most texts never meet the pattern. */
static const char *const channels[] = {
  "acebook",  "witter",    "nstagram", "hatsApp", "inkedIn", "Pinterest", "Reddit", "YouTube",
  "Telegram", "ewsletter", "FACEBOOK", "TWITTER", "微信",    "微博",      "公众号", "二维码",
};

/* A longer line is looked at only this far on either side of a channel's name. */
#define REACH 300

static const GRegex *
get_pattern (void)
{
  static GRegex *pattern;

  if (g_once_init_enter (&pattern))
    g_once_init_leave (
        &pattern, g_regex_new (news_embedded_furniture_regex,
                               G_REGEX_EXTENDED | G_REGEX_MULTILINE | G_REGEX_OPTIMIZE, 0, NULL));
  return pattern;
}

static gboolean
is_inside_character (const char *at)
{
  return (*at & 0xc0) == 0x80;
}

/* Blanks the furniture around @name in *@copy, which it makes if need be. */
static void
blank_around (const char *text, const char *name, char **copy)
{
  const char *start = name, *end = name;
  g_autoptr (GMatchInfo) match = NULL;

  while (start > text && start[-1] != '\n' && (name - start < REACH || is_inside_character (start)))
    start--;
  while (*end != '\0' && *end != '\n' && (end - name < REACH || is_inside_character (end)))
    end++;

  GRegexMatchFlags cut = (start > text && start[-1] != '\n' ? G_REGEX_MATCH_NOTBOL : 0)
                         | (*end != '\0' && *end != '\n' ? G_REGEX_MATCH_NOTEOL : 0);
  for (gboolean found =
           g_regex_match_full (get_pattern (), start, end - start, 0, cut, &match, NULL);
       found; found = g_match_info_next (match, NULL))
    {
      int from, to;

      g_match_info_fetch_pos (match, 0, &from, &to);
      if (*copy == NULL)
        *copy = g_strdup (text);
      memset (*copy + (start - text) + from, ' ', to - from);
    }
}

char *
news_without_furniture (const char *text)
{
  char *copy = NULL;

  for (gsize i = 0; text != NULL && i < G_N_ELEMENTS (channels); i++)
    for (const char *at = text; (at = strstr (at, channels[i])) != NULL; at++)
      blank_around (text, at, &copy);
  return copy;
}

gboolean
news_may_be_furniture (const char *text, gsize start, gsize end)
{
  const gsize reach = REACH + 16; /* and the longest name, and the rest of a character */
  const gsize from = start - MIN (start, reach);
  g_autofree char *around = g_strndup (text + from, end + reach - from);

  for (gsize i = 0; i < G_N_ELEMENTS (channels); i++)
    if (strstr (around, channels[i]) != NULL)
      return TRUE;
  return FALSE;
}
