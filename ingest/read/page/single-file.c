#include "ingest/read/page/single-file.h"

#include "ingest/read/container/unpack.h"
#include "ingest/read/page/document.h"

#include <string.h>

#define TOP 4096

static const char *
find_zip (GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  if (data == NULL || size == 0 || *data != '<'
      || memmem (data, MIN (size, TOP), " data-sfz", 9) == NULL)
    return NULL;
  return memmem (data, size, "PK\3\4", 4);
}

gboolean
page_is_self_extracting (GBytes *bytes)
{
  return find_zip (bytes) != NULL;
}

GBytes *
page_extract (const NewsInput *input, GError **error)
{
  gsize size;
  const char *data = g_bytes_get_data (input->bytes, &size);
  gsize start = find_zip (input->bytes) - data;
  g_autoptr (GBytes) bytes = g_bytes_new_from_bytes (input->bytes, start, size - start);
  NewsInput zip = *input;
  zip.bytes = bytes;
  return news_unpack_named (&zip, "index.html", NEWS_MAX_HTML_SIZE, error);
}

char *
page_find_saved_address (const char *html, gsize size)
{
  g_autofree char *top = g_strndup (html, MIN (size, TOP));
  const char *browser = strstr (top, "saved from url=(");
  const char *extension = strstr (top, "Page saved with SingleFile");
  const char *label = browser != NULL     ? g_strstr_len (browser, 30, ")http")
                      : extension != NULL ? g_strstr_len (extension, 50, ": http")
                                          : NULL;
  const char *address = label != NULL ? strchr (label, 'h') : NULL;
  return address != NULL ? g_utf8_make_valid (address, (gssize) strcspn (address, " \r\n>")) : NULL;
}
