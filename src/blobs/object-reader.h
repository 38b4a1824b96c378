/* Reads of one object on S3, through the cache. A seek fetches one block; reading on fetches more
 * and more at once. Not thread-safe. Inside the store only. */
#pragma once

#include "blobs/upload.h"

typedef struct
{
  NewsUpload *object;
  char *store_dir;
  gboolean for_user;

  /* Private. */
  NewsS3 *s3;
  guint64 cache_limit;
  GBytes *window; /* nullable; the blocks read last */
  guint64 window_offset;
} NewsObjectReader;

/* Takes @object. A reader that is not @for_user is patient and leaves the cache as it is. */
NewsObjectReader *news_object_reader_new (NewsStore *store, NewsUpload *object, gboolean for_user);
void news_object_reader_free (NewsObjectReader *reader);

/* The stretch must lie within the object. */
gboolean news_object_read (NewsObjectReader *reader, void *buffer, gsize size, guint64 offset,
                           GError **error);
