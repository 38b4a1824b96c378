/* An upload batch: a fresh prefix on S3 under which objects are uploaded before their rows exist.
 *
 * While it is open, a file in this process's scratch folder names it. When it closes, or the
 * process is found dead, that file moves to uploads/, and the next sweep removes whatever lies
 * under the prefix and has no row. So an upload that was abandoned, repeated or cut off leaves
 * nothing behind. */
#pragma once

#include "db/store.h"
#include "s3/s3.h"

typedef struct NewsUploadBatch NewsUploadBatch;

/* Whether the setting `blobs` names a bucket. */
gboolean news_store_uses_s3 (NewsStore *store);

/* For a store that does. Thread-safe once made; dropping the last reference closes it. */
NewsUploadBatch *news_upload_batch_open (NewsStore *store, GError **error);
NewsUploadBatch *news_upload_batch_ref (NewsUploadBatch *upload_batch);
void news_upload_batch_unref (NewsUploadBatch *upload_batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsUploadBatch, news_upload_batch_unref)

/* Ends in a slash. */
const char *news_upload_batch_prefix (const NewsUploadBatch *upload_batch);

/* Returns: (transfer full): a name for one more object. */
char *news_upload_batch_new_url (NewsUploadBatch *upload_batch);

/* One of them has its row. An upload batch of which all have needs no sweep. */
void news_upload_batch_note_kept (NewsUploadBatch *upload_batch);

/* Others may write under its prefix, so it is swept in any case. */
void news_upload_batch_share (NewsUploadBatch *upload_batch);

/* Closes the upload batches that a dead process's scratch folder names. */
void news_upload_batches_close_all (NewsStore *store, const char *scratch_dir);

/* Returns: (transfer full): the paths of links, each to the prefix of a batch that awaits a sweep.
 */
GPtrArray *news_upload_batches_closed (NewsStore *store);

/* Whether any process has the batch open. @id is the last level of its prefix. */
gboolean news_upload_batch_is_open (NewsStore *store, const char *id);
