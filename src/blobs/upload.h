/* A blob that is on S3 and may not have its row yet. */
#pragma once

#include "blobs/blobs.h"
#include "blobs/upload-batches.h"

/* The unit in which objects are read, verified and cached. */
#define NEWS_BLOCK_SIZE (1024 * 1024)

typedef struct NewsUpload
{
  NewsShared shared;
  char *url;
  guint64 size;
  guint8 hash[NEWS_HASH_SIZE];
  GByteArray *sums;              /* one for each block */
  NewsUploadBatch *upload_batch; /* nullable; held open for as long as this lives */
} NewsUpload;

/* An upload of which only @url is filled in. Counted, and never changed once it is shared. */
NewsUpload *news_upload_new (const char *url, NewsUploadBatch *upload_batch);
void news_upload_unref (NewsUpload *upload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsUpload, news_upload_unref)

/* Sends @blob to the upload's URL, and fills in the rest. */
gboolean news_upload_send (NewsUpload *upload, NewsS3 *s3, NewsBlob *blob, GError **error);

/* Returns: (transfer full): @count blocks from @first on, or as many as there are, verified. */
GBytes *news_upload_fetch (const NewsUpload *upload, NewsS3 *s3, guint64 first, guint count,
                           GError **error);

/* Writes all of it, verified, to a new file. */
gboolean news_upload_save (const NewsUpload *upload, NewsS3 *s3, const char *path, GError **error);

/* As it is kept in `sums`. */
guint64 news_upload_block_sum (const void *data, gsize size);

gboolean news_upload_has_block (const NewsUpload *upload, guint64 block, const void *data,
                                gsize size);

/* Stages @part as this upload. */
void news_part_set_upload (NewsPart *part, NewsUpload *upload);
