#include "blobs/hash.h"

char *
news_hash_text (const guint8 *hash)
{
  char *text = g_malloc (2 * NEWS_HASH_SIZE + 1);
  for (int i = 0; i < NEWS_HASH_SIZE; i++)
    g_snprintf (text + 2 * i, 3, "%02x", hash[i]);
  return text;
}

gboolean
news_hash_parse (const char *name, guint8 *hash)
{
  if (strspn (name, "0123456789abcdef") != 2 * NEWS_HASH_SIZE)
    return FALSE;
  for (int i = 0; i < NEWS_HASH_SIZE; i++)
    hash[i] = g_ascii_xdigit_value (name[2 * i]) << 4 | g_ascii_xdigit_value (name[2 * i + 1]);
  return TRUE;
}
