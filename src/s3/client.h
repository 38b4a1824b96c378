/* The inside of the S3 client. */
#pragma once

#include "s3/s3.h"

struct NewsS3
{
  char *endpoint; /* NULL for Amazon's */
  char *region;
  char *access_key; /* NULL if none was found */
  char *secret_key;
  char *session_token; /* nullable */
  NewsS3Patience patience;
};

/* Returns: (transfer full): the bucket of @url. @key is set to the rest, within @url. */
char *news_s3_split (const char *url, const char **key);

/* Returns: (transfer full): the HTTP address of @url. @query is as in NewsS3Request. */
char *news_s3_address (NewsS3 *s3, const char *url, const char *const *query);

typedef struct
{
  const char *method;
  const char *url;
  /* Nullable; names and values in turn, ending at a NULL name. A NULL value leaves its name out.
   * The names must be sorted, since libcurl before 8.3 signs them as they stand. */
  const char *const *query;
  GBytes *body; /* nullable */
  guint64 range_offset;
  gsize range_size; /* 0 for no range */
  char **etag;      /* nullable; set to the answer's */
} NewsS3Request;

/* Returns: (transfer full): the body of a successful answer. */
GBytes *news_s3_request (NewsS3 *s3, const NewsS3Request *request, GError **error);
gboolean news_s3_command (NewsS3 *s3, const NewsS3Request *request, GError **error);

/* S3's XML answers: a root with fields, and with records that hold fields. */
typedef struct
{
  char *root;
  GHashTable *fields;
  GPtrArray *records; /* of GHashTable */
} NewsS3Document;

/* Keeps the records called @record_name, which may be NULL. */
NewsS3Document *news_s3_document_parse (GBytes *xml, const char *record_name, GError **error);
void news_s3_document_free (NewsS3Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsS3Document, news_s3_document_free)

gboolean news_s3_abort_upload (NewsS3 *s3, const char *url, const char *upload_id, GError **error);
