/* What a dispatcher and a worker send each other. Neither trusts the other's bytes.
 *
 * An order: the version, the S3 terms, the readers' configuration, and for each input a request to
 * a reader process with a payload. An answer: the job's id, a verdict, and a payload that holds,
 * for each input, the reader's replies and the files that they name, up to its END. */
#pragma once

#include "blobs/upload.h"
#include "ingest/worker/protocol.h"

/* Redis takes 512 MB in one value, and is slow well before that. */
#define NEWS_MAX_MESSAGE_SIZE (256 * 1024 * 1024)

/* The settings that a worker needs itself, as an order lists them. Ends at NULL. */
extern const char *const news_order_settings[];

/* Among the replies: a name and a payload. */
#define NEWS_REPLY_FILE 255

typedef enum
{
  NEWS_VERDICT_DONE,
  NEWS_VERDICT_OUTAGE, /* S3 is down */
  NEWS_VERDICT_FAULT,  /* this worker cannot do it, and the input is not to blame */
  NEWS_VERDICT_POISON, /* every worker that took it died */
} NewsVerdict;

NewsVerdict news_verdict_of (const GError *error);

/* Bytes that are carried in the message, or else are on S3. */
typedef struct
{
  GBytes *bytes;
  NewsUpload *upload;
} NewsPayload;

void news_payload_clear (NewsPayload *payload);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsPayload, news_payload_clear)

/* Where one side puts what is too large to carry. */
typedef struct
{
  NewsS3 *s3;
  const char *prefix;            /* NULL to carry everything */
  NewsUploadBatch *upload_batch; /* on the catalogue's side; what is received must lie in it */
  guint uploads;
} NewsDepot;

/* Appends the content of @blob, and uploads it if it is larger than @carried. @upload (nullable) is
 * set if so. Fails with NEWS_ERROR_LIMIT if the message would be too large. */
gboolean news_put_payload (GString *out, NewsDepot *depot, NewsBlob *blob, gsize carried,
                           NewsUpload **upload, GError **error);

/* @cursor is within @message, which the payload's bytes then share. */
NewsPayload news_cursor_payload (NewsCursor *cursor, GBytes *message, const NewsDepot *depot);

/* Writes its content to a new file. */
gboolean news_payload_save (const NewsPayload *payload, NewsS3 *s3, const char *path,
                            GError **error);

NewsCursor news_cursor_of (GBytes *message);
