/* ICU would add a third to the time of a search, and the short commands almost never decode text.
 * So in their program this stands for base/decode.c, and loads that as a module on first use. */
#include "base/error.h"
#include "base/helper.h"
#include "base/text.h"

#include <dlfcn.h>

char *
news_text_decode (const void *data, gsize size, const char *declared, GError **error)
{
  g_autofree char *path = news_helper_path ("newsfs-decode.so");
  void *module = dlopen (path, RTLD_LAZY | RTLD_LOCAL);
  __typeof__ (news_text_decode) *decode =
      module != NULL ? dlsym (module, "news_text_decode") : NULL;
  if (decode != NULL)
    return decode (data, size, declared, error);
  news_fail (error, NEWS_ERROR_FAILED, "Cannot load the decoder: %s", dlerror ());
  return NULL;
}
