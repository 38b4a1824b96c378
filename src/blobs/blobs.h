/* Originals and renditions, by their SHA-256. Small ones are rows; large ones are files, or
 * with all media objects on S3 if the setting `blobs` says so. */
#pragma once

#include "base/record.h"
#include "db/store.h"

/* An original up to this size travels in the record and is kept in the catalogue. */
#define NEWS_INLINE_LIMIT (256 * 1024)

/* Returns: (transfer full): a folder on the store's disk for this process's files in the making.
 * The first call in a process clears what dead ones left, so make it outside a transaction. */
char *news_blobs_scratch_dir (NewsStore *store, GError **error);

/* Hashes, compresses and syncs a record's parts and original, which is slow and needs no
 * transaction. The record has `original` or a part of that name. Files in the scratch folder are
 * moved, others copied. What belongs on S3 is uploaded. */
gboolean news_blobs_stage (NewsStore *store, NewsRecord *record, GError **error);

/* Stages a record's original at little cost, as @staged has staged the same bytes for its own. */
gboolean news_blobs_share_original (NewsRecord *record, const NewsRecord *staged, GError **error);

/* Has the commit of the open transaction remove the record's staged files. */
void news_blobs_settle (NewsStore *store, const NewsRecord *record);

/* Removes the staged files of a record that will not be filed. */
void news_blobs_discard (const NewsRecord *record);

/* The part that views list: "full.jpg", "high.mp3", "hd.flv"; NULL for text. */
const char *news_best_part (NewsType type);

/* The size of a version's rendition or "original". NEWS_ERROR_NOT_FOUND if it has no such part. */
gboolean news_part_size (NewsStore *store, gint64 version, const char *name, guint64 *size,
                         GError **error);

/* Returns: (transfer full): where a part is kept: its file, its s3:// URL, or
 * "…/catalogue.db#blobs/ROW". @host (transfer full) is set to the machine that has it. */
char *news_part_location (NewsStore *store, gint64 version, const char *name, char **host,
                          GError **error);

/* Returns: (transfer full) (nullable): a version's original, if it is sound and in the catalogue.
 */
GBytes *news_original_in_row (NewsStore *store, gint64 version);

/* An open blob. It outlives the store's handle, and reads may come from any thread. */
typedef struct NewsBlob NewsBlob;

NewsBlob *news_part_open (NewsStore *store, gint64 version, const char *name, GError **error);
NewsBlob *news_blob_open_file (const char *path, GError **error);
NewsBlob *news_blob_new_from_bytes (GBytes *bytes);

/* @head, and then @whole, which it takes, from @offset on. */
NewsBlob *news_blob_new_tail (GBytes *head, NewsBlob *whole, guint64 offset);

/* By its row, for going through many: reads from S3 are patient and pass the cache by. They fail
 * with NEWS_ERROR_STORAGE for a damaged or missing object, and with other codes for an outage. */
NewsBlob *news_blob_open (NewsStore *store, gint64 blob, GError **error);

void news_blob_close (NewsBlob *blob);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsBlob, news_blob_close)

guint64 news_blob_size (NewsBlob *blob);

/* A borrowed descriptor to splice from, or -1 if the blob is not a local file. */
int news_blob_fd (NewsBlob *blob);

/* Gives fewer than @size bytes only at the end; -1 on error. */
gssize news_blob_read (NewsBlob *blob, void *buffer, gsize size, guint64 offset, GError **error);
