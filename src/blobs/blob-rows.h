/* Adding and removing blobs in a write transaction. */
#pragma once

#include "blobs/hash.h"
#include "blobs/upload.h"
#include "db/db.h"

/* Stored: never renumber. */
typedef enum
{
  NEWS_BLOB_IN_CATALOGUE,
  NEWS_BLOB_ON_DISK,
  NEWS_BLOB_ON_S3,
} NewsBlobLocation;

/* The blob with this SHA-256, or 0. */
gint64 news_blob_find (NewsStore *store, const guint8 *hash);

/* The blob of a version's rendition or "original", or 0. */
gint64 news_blob_of_part (NewsStore *store, gint64 version, const char *name);

/* The blob of a staged part, added if it is new. */
gint64 news_blob_keep (NewsStore *store, const NewsPart *part);

/* Makes a staged part the place of the blob with its hash, if there is one, and dooms the old
 * place. */
void news_blob_relocate (NewsStore *store, const NewsPart *part);

/* Two ways to stage the content of @blob as @part, outside a transaction: here, and on S3. */
gboolean news_part_stage_blob (NewsStore *store, NewsPart *part, NewsBlob *blob, GError **error);
gboolean news_part_upload (NewsStore *store, NewsPart *part, NewsBlob *blob, GError **error);

/* Uploads a part that is staged here. */
gboolean news_part_send (NewsStore *store, NewsPart *part, GError **error);

gboolean news_blob_is_on_s3 (NewsStore *store, gint64 blob);

/* Reads the blob and compares it with its hash. If they match, there is a copy of it at @copy_path,
 * unless that is NULL. */
gboolean news_blob_verify (NewsStore *store, gint64 number, const char *copy_path, GError **error);

/* Of a failure to read a blob. An outage of S3, or a refusal, is no damage. */
static inline gboolean
news_error_is_damage (const GError *error)
{
  return error->code == NEWS_ERROR_STORAGE || error->code == NEWS_ERROR_NOT_FOUND;
}

/* Removes the blob if no version uses it. Its file goes in news_blobs_remove_doomed(), and its
 * object in news_objects_sweep(). */
void news_blob_release (NewsStore *store, gint64 blob);

/* Notes that a file with this hash may lie in blobs/ with no row. */
void news_blob_doom (NewsStore *store, const guint8 *hash);

/* Removes such files, in a transaction of its own, so that none is being added again meanwhile. */
gboolean news_blobs_remove_doomed (NewsStore *store, GError **error);

/* Returns: (transfer full): the place of a blob's file. */
char *news_blob_path (NewsStore *store, const guint8 *hash);

/* Gives zeros if the column holds no hash. */
void news_rows_hash (NewsRows *rows, int column, guint8 *hash);
