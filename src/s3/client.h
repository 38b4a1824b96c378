/* The inside of the S3 client. */
#pragma once

#include "net/fetch.h"
#include "s3/s3.h"

#define NEWS_NOT_S3 "The answer is not S3's; check the setting s3.endpoint"

struct NewsS3
{
  char *endpoint;   /* NULL for Amazon's */
  char *region;     /* unless the service has named another for a bucket */
  char *access_key; /* NULL if none was found */
  char *secret_key;
  char *session_token; /* nullable */
  NewsS3Patience patience;
};

/* Returns: (transfer full): the bucket of @url. @key is set to the rest, within @url. */
char *news_s3_split (const char *url, const char **key);

/* The region of @url's bucket. What the service says of it holds for the whole process; learning
 * returns whether @region (nullable) is one. */
const char *news_s3_region (NewsS3 *s3, const char *url);
gboolean news_s3_learn_region (const char *url, const char *region);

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
  gboolean is_slow; /* the service may be silent for minutes */
} NewsS3Request;

/* Returns: (transfer full): a successful answer. */
NewsResponse *news_s3_request (NewsS3 *s3, const NewsS3Request *request, GError **error);

/* S3's XML answers: a root with fields, and with records that hold fields. */
typedef struct
{
  char *root;
  GHashTable *fields;
  GPtrArray *records; /* of GHashTable */
} NewsS3Document;

NewsS3Document *news_s3_document_parse (GBytes *xml, GError **error);
void news_s3_document_free (NewsS3Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsS3Document, news_s3_document_free)

/* What is missing is no error. @query is as in NewsS3Request. @left_marker (nullable) is set if a
 * versioned bucket only hid the object. */
gboolean news_s3_delete (NewsS3 *s3, const char *url, const char *const *query,
                         gboolean *left_marker, GError **error);
