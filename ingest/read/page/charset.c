#include "ingest/read/page/charset.h"

#include "base/text.h"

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

/* Browsers pass over a stray NUL. In UTF-16, where the first tag has one, they are no strays. */
static char *
blank_out_nuls (const char *data, gsize size)
{
  if (memchr (data, '\0', size) == NULL || memchr (data, '\0', MIN (size, 8)) != NULL)
    return NULL;
  char *copy = g_memdup2 (data, size);
  for (char *at = copy; (at = memchr (at, '\0', copy + size - at)) != NULL;)
    *at = ' ';
  return copy;
}

char *
page_decode (const NewsInput *input, GError **error)
{
  gsize size = g_bytes_get_size (input->bytes);
  const char *data = size > 0 ? g_bytes_get_data (input->bytes, NULL) : "";
  g_autofree char *spaced = blank_out_nuls (data, size);
  data = spaced ?: data;
  g_autofree char *declared = input->charset == NULL ? page_find_charset (data, size) : NULL;
  return news_text_decode (data, size, declared ?: input->charset, error);
}
