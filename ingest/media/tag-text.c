#include "ingest/media/tag-text.h"

#include "base/text.h"

#include <string.h>

/* A tag is too short for a detector. Two Chinese characters are four high bytes in a row, which no
 * western word has. */
static const char *
likely_charset (const char *bytes)
{
  int run = 0;
  for (const guint8 *at = (const guint8 *) bytes; *at != '\0'; at++)
    if ((run = *at > 0xa0 ? run + 1 : 0) == 4)
      return "GB18030";
  return "WINDOWS-1252";
}

char *
news_tag_text (const char *value)
{
  if (value == NULL)
    return NULL;
  g_autofree char *latin = g_convert (value, -1, "ISO-8859-1", "UTF-8", NULL, NULL, NULL);
  const char *bytes = latin != NULL ? latin : value;
  g_autofree char *text = news_text_decode (bytes, strlen (bytes), likely_charset (bytes), NULL);
  return news_text_tidy_body (text);
}
