/* One signed request: all that needs libcurl, in the module newsfs-s3.so. */
#pragma once

#include "net/fetch.h"

typedef struct
{
  const char *region;
  const char *access_key; /* NULL sends it unsigned */
  const char *secret_key;
  long silent_seconds; /* gives up after so long with no byte moved */
} NewsS3Options;

/* As news_fetch(). */
NewsResponse *news_module_fetch (NewsFetchRequest request, const NewsS3Options *options,
                                 GError **error);
