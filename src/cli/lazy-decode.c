/* ICU would add a third to the time of a search, and the short commands almost never decode text.
 * So in their program this stands for base/decode.c, and loads that as a module on first use. */
#include "base/helper.h"
#include "base/text.h"

char *
news_text_decode (const void *data, gsize size, const char *declared, GError **error)
{
  __typeof__ (news_text_decode) *decode =
      news_helper_load ("newsfs-decode.so", "news_text_decode", error);
  return decode != NULL ? decode (data, size, declared, error) : NULL;
}
