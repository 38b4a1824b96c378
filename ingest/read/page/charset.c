#include "ingest/read/page/charset.h"

#include <string.h>

#define MAX_NAME 40

char *
page_find_charset (const char *text, gsize size)
{
  const char *end = text + size;
  for (const char *at = text; (at = memchr (at, '=', end - at)) != NULL; at++)
    {
      /* A script's or a link's charset attribute describes another file. */
      const char *tag = at - text >= 7 && g_ascii_strncasecmp (at - 7, "charset", 7) == 0
                            ? memrchr (MAX (text, at - 200), '<', MIN (at - text, 200))
                            : end;
      if (tag == end || (tag == NULL && at - text > 200)
          || (tag != NULL && g_ascii_strncasecmp (tag, "<meta", 5) != 0))
        continue;
      g_autofree char *rest = g_strndup (at + 1, MIN (end - at - 1, MAX_NAME));
      const char *name = rest + strspn (rest, "\"' ");
      return g_strndup (name, strcspn (name, "\"'; />\r\n"));
    }
  return NULL;
}
