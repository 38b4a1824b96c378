/* An upload batch: a fresh prefix on S3 under which objects are uploaded before their rows exist.
 *
 * While it is open, a file in this process's scratch folder names it. When it closes, or the
 * process is found dead, that file moves to lots/, and the next sweep removes whatever lies under
 * the prefix and has no row. So an upload that was abandoned, repeated or cut off leaves nothing
 * behind. */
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

/* Settles the store's claims on the objects of one that it was copied from; see owned prefixes.h.
 */
gboolean news_objects_claim (NewsStore *store, NewsS3 *s3, GError **error);

/* Does that, and removes its own purged objects and what closed upload batches left. It makes no
 * request if there is nothing to do. Call it outside a transaction. What fails stays for the next
 * call. */
gboolean news_objects_sweep (NewsStore *store, NewsS3Patience patience, GError **error);

/* Lists the store's own owned prefixes, and removes what has no row. */
gboolean news_objects_sweep_all (NewsStore *store, guint64 *removed, GError **error);

typedef struct
{
  guint64 objects;
  guint64 bytes;
  guint64 doomed;
  guint64 foreign; /* those of `objects`, and of `doomed`, that another store uploaded */
  guint64 foreign_doomed;
} NewsObjectCounts;

gboolean news_objects_count (NewsStore *store, NewsObjectCounts *counts, GError **error);
