#include "ingest/read/page/prune.h"

#include "base/error.h"
#include "ingest/read/page/document.h"

#include <string.h>

#define MAX_ATTRIBUTES 1000

/* Open elements by kind. An end tag counts only against its own kind, as the parser ignores it
 * otherwise. The total can only overstate the depth. */
typedef struct
{
  guint open[GUMBO_TAG_LAST + 1];
  guint depth;
} Nesting;

static gboolean
closes_itself (GumboTag tag)
{
  static const gboolean tags[GUMBO_TAG_LAST + 1] = {
    [GUMBO_TAG_AREA] = 1,   [GUMBO_TAG_BASE] = 1, [GUMBO_TAG_BR] = 1,    [GUMBO_TAG_COL] = 1,
    [GUMBO_TAG_EMBED] = 1,  [GUMBO_TAG_HR] = 1,   [GUMBO_TAG_IMG] = 1,   [GUMBO_TAG_INPUT] = 1,
    [GUMBO_TAG_LINK] = 1,   [GUMBO_TAG_META] = 1, [GUMBO_TAG_PARAM] = 1, [GUMBO_TAG_SOURCE] = 1,
    [GUMBO_TAG_TRACK] = 1,  [GUMBO_TAG_WBR] = 1,  [GUMBO_TAG_P] = 1,     [GUMBO_TAG_LI] = 1,
    [GUMBO_TAG_OPTION] = 1, [GUMBO_TAG_TR] = 1,   [GUMBO_TAG_TD] = 1,    [GUMBO_TAG_TH] = 1,
    [GUMBO_TAG_A] = 1,
  };
  return tags[tag];
}

static void
count_tag (Nesting *nesting, GumboTag tag, gboolean is_end)
{
  if (closes_itself (tag) || (is_end && nesting->open[tag] == 0))
    return;
  nesting->open[tag] += is_end ? -1 : 1;
  nesting->depth += is_end ? -1 : 1;
}

/* Past the ">" of the tag whose name ends at @at. */
static const char *
skip_attributes (const char *at, guint *count)
{
  for (*count = 0; *(at += strcspn (at, "=>")) == '='; ++*count)
    {
      at += 1 + strspn (at + 1, " \t\r\n");
      const char *close = *at == '"' || *at == '\'' ? strchr (at + 1, *at) : NULL;
      at = close != NULL ? close + 1 : at + strcspn (at, " \t\r\n>");
    }
  return at + (*at == '>');
}

/* The start of the end tag, or the end of the text. */
static const char *
find_end_tag (const char *at, const char *name)
{
  gsize length = strlen (name);
  while (*(at = strchrnul (at, '<')) != '\0'
         && !(at[1] == '/' && g_ascii_strncasecmp (at + 2, name, length) == 0))
    at++;
  return at;
}

static const char *
skip_comment (const char *at)
{
  for (at = strchrnul (at + 4, '>'); *at != '\0'; at = strchrnul (at + 1, '>'))
    if (memcmp (at - 2, "--", 2) == 0 || memcmp (at - 3, "--!", 3) == 0)
      return at + 1;
  return at;
}

GString *
page_prune (const char *html, GPtrArray *data, GError **error)
{
  g_autoptr (GString) kept = g_string_new (NULL);
  Nesting nesting = { 0 };
  const char *run = html;
  const char *at = html;
  while (*(at = strchrnul (at, '<')) != '\0')
    {
      const char *start = at++;
      if (strncmp (start, "<!--", 4) == 0)
        {
          g_string_append_len (kept, run, start - run);
          run = at = skip_comment (start);
          continue;
        }
      gboolean is_end = *at == '/';
      const char *name = at + is_end;
      if (!g_ascii_isalpha (*name))
        continue;
      gsize length = strcspn (name, " \t\r\n/>");
      GumboTag tag = gumbo_tagn_enum (name, length);
      guint attributes = 0;
      at = skip_attributes (name + length, &attributes);
      gboolean is_empty = at[-2] == '/';
      if (!is_end && (tag == GUMBO_TAG_SCRIPT || tag == GUMBO_TAG_STYLE))
        {
          const char *end = is_empty ? at : find_end_tag (at, gumbo_normalized_tagname (tag));
          if (g_strstr_len (start, at - start, "ld+json") != NULL)
            g_ptr_array_add (data, g_strndup (at, end - at));
          g_string_append_len (kept, run, start - run);
          run = at = is_empty ? at : skip_attributes (end, &attributes);
        }
      else if (!is_empty || tag == GUMBO_TAG_DIV)
        count_tag (&nesting, tag, is_end);

      if (nesting.depth > NEWS_MAX_HTML_DEPTH || attributes > MAX_ATTRIBUTES)
        {
          news_fail (error, NEWS_ERROR_LIMIT,
                     "The page is past the limit of %d nested elements or %d attributes in one",
                     NEWS_MAX_HTML_DEPTH, MAX_ATTRIBUTES);
          return NULL;
        }
    }
  g_string_append_len (kept, run, at - run);
  return g_steal_pointer (&kept);
}
