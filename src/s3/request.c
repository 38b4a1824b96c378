/* Sending a request until it has an answer.
 *
 * Patience counts from the start of an outage and not of a request, so that a thousand waiting
 * files cost one wait and not a thousand. */

#include "base/helper.h"
#include "base/thread.h"
#include "s3/client.h"
#include "s3/transport.h"

#include <nettle/base16.h>
#include <nettle/md5.h>
#include <nettle/sha2.h>

#define FIRST_PAUSE (50 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_PAUSE (2 * G_TIME_SPAN_SECOND)
#define OUTAGE_FORGOTTEN (5 * G_TIME_SPAN_MINUTE)
#define SLOW_SECONDS 300
#define MAX_DOCUMENT_SIZE (16 * 1024 * 1024)

static const struct
{
  GTimeSpan patience;
  long silent_seconds;
} tempers[] = {
  [NEWS_S3_PROMPT] = { G_TIME_SPAN_SECOND, 3 },
  [NEWS_S3_PATIENT] = { 30 * G_TIME_SPAN_SECOND, 30 },
};

static struct
{
  GMutex lock;
  gint64 began; /* monotonic; 0 while the service answers */
  gint64 last_failure;
  gint64 silent_until; /* it has just let a request time out, so prompt ones do not try */
} outage;

typedef NewsResponse *(*Fetch) (NewsFetchRequest request, const NewsS3Options *options,
                                GError **error);

/* The signature covers the SHA-256, which not every service compares with the body; all of them
 * compare the MD5. */
static void
add_checksums (GPtrArray *headers, GBytes *body)
{
  gsize size = 0;
  const void *data = body != NULL ? g_bytes_get_data (body, &size) : NULL;
  guint8 digest[SHA256_DIGEST_SIZE];
  char hex[BASE16_ENCODE_LENGTH (sizeof digest) + 1] = "";
  struct sha256_ctx sha256;
  sha256_init (&sha256);
  sha256_update (&sha256, size, data ?: "");
  sha256_digest (&sha256, sizeof digest, digest);
  base16_encode_update (hex, sizeof digest, digest);
  g_ptr_array_add (headers, g_strconcat ("x-amz-content-sha256: ", hex, NULL));
  if (size == 0)
    return;

  struct md5_ctx md5;
  md5_init (&md5);
  md5_update (&md5, size, data);
  md5_digest (&md5, MD5_DIGEST_SIZE, digest);
  g_autofree char *base64 = g_base64_encode (digest, MD5_DIGEST_SIZE);
  g_ptr_array_add (headers, g_strconcat ("Content-MD5: ", base64, NULL));
}

static GPtrArray *
make_headers (NewsS3 *s3, const NewsS3Request *request)
{
  GPtrArray *headers = g_ptr_array_new_null_terminated (5, g_free, TRUE);
  add_checksums (headers, request->body);
  if (request->body != NULL)
    g_ptr_array_add (headers, g_strdup ("Content-Type: application/octet-stream"));
  if (request->range_size > 0)
    g_ptr_array_add (headers,
                     g_strdup_printf ("Range: bytes=%" G_GUINT64_FORMAT "-%" G_GUINT64_FORMAT,
                                      request->range_offset,
                                      request->range_offset + request->range_size - 1));
  if (s3->session_token != NULL)
    g_ptr_array_add (headers, g_strconcat ("x-amz-security-token: ", s3->session_token, NULL));
  return headers;
}

static NewsErrorCode
code_of_failure (int status, const char *code)
{
  static const char *const passing[] = { "InternalError",      "SlowDown",
                                         "RequestTimeout",     "BadDigest",
                                         "OperationAborted",   "IncompleteBody",
                                         "ServiceUnavailable", NULL };
  if ((status >= 500 && status != 501) || status == 408 || status == 429
      || g_strv_contains (passing, code))
    return NEWS_ERROR_UNAVAILABLE;
  if (g_str_equal (code, "NoSuchKey") || g_str_equal (code, "NoSuchUpload"))
    return NEWS_ERROR_NOT_FOUND;
  /* Only a range past its end says that the object is damaged. */
  return status == 416 ? NEWS_ERROR_STORAGE : NEWS_ERROR_DENIED;
}

static gboolean
judge (NewsS3 *s3, const NewsS3Request *request, const NewsResponse *answer, GError **error)
{
  int status = answer->status;
  gboolean looks_good = status / 100 == 2;
  /* A console or a portal answers 200 to anything, and has then stored or removed nothing. */
  gboolean needs_etag = g_str_equal (request->method, "PUT") || request->range_size > 0;
  if (looks_good
      && (needs_etag
              ? !g_hash_table_contains (answer->headers, "etag")
              : g_str_equal (request->method, "DELETE") && g_bytes_get_size (answer->body) > 0))
    return news_fail (error, NEWS_ERROR_DENIED, NEWS_NOT_S3);
  /* Completing an upload can fail after its status of 200 has been sent. */
  if (looks_good && !g_str_equal (request->method, "POST"))
    return TRUE;
  g_autofree char *host = news_s3_host (s3, request->url);
  g_autoptr (NewsS3Document) document = news_s3_document_parse (answer->body, NULL);
  if (looks_good && document != NULL && !g_str_equal (document->root, "Error"))
    return TRUE;
  if (looks_good && document == NULL && request->is_slow)
    return news_fail (error, NEWS_ERROR_UNAVAILABLE, "S3 at %s cut its answer short", host);
  const char *code = document != NULL ? g_hash_table_lookup (document->fields, "Code") : NULL;
  const char *message = document != NULL ? g_hash_table_lookup (document->fields, "Message") : NULL;
  NewsErrorCode kind = code_of_failure (status, code ?: "");
  return news_fail (error, kind, "S3 at %s answers %d %s for %s: %s%s", host, status, code ?: "",
                    request->url, message ?: "no reason is given",
                    (status == 401 || status == 403) && s3->access_key == NULL
                        ? " (AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY are not set)"
                        : "");
}

static gboolean
is_known_silent (void)
{
  NEWS_LOCKED (&outage);
  return g_get_monotonic_time () < outage.silent_until;
}

/* Returns when the outage began, or 0 if there is none. */
static gint64
note_outcome (gint64 sent, gboolean has_answer, gboolean is_unavailable)
{
  NEWS_LOCKED (&outage);
  gint64 now = g_get_monotonic_time ();
  if (!is_unavailable)
    return outage.began = outage.silent_until = 0;
  if (outage.began == 0 || sent - outage.last_failure > OUTAGE_FORGOTTEN)
    outage.began = sent;
  outage.last_failure = now;
  if (!has_answer && now - sent > LONGEST_PAUSE)
    outage.silent_until = now + LONGEST_PAUSE;
  return outage.began;
}

/* A request that is signed for the wrong region is told the right one, and is made once more. */
static NewsResponse *
ask (NewsS3 *s3, const NewsS3Request *request, Fetch fetch, const GPtrArray *headers,
     GError **error)
{
  for (gboolean is_first = TRUE;; is_first = FALSE)
    {
      g_autofree char *address = news_s3_address (s3, request->url, request->query);
      NewsS3Options options = { news_s3_region (s3, request->url), s3->access_key,
                                s3->secret_key ?: "",
                                request->is_slow ? SLOW_SECONDS
                                                 : tempers[s3->patience].silent_seconds };
      g_autoptr (GError) cause = NULL;
      g_autoptr (NewsResponse) answer =
          fetch ((NewsFetchRequest){ address, request->method, (const char *const *) headers->pdata,
                                     request->body,
                                     .max_bytes = MAX (request->range_size, MAX_DOCUMENT_SIZE) },
                 &options, &cause);
      if (answer == NULL)
        {
          g_autofree char *host = news_s3_host (s3, request->url);
          news_fail (error, NEWS_ERROR_UNAVAILABLE, "S3 at %s does not answer: %s", host,
                     cause->message);
          return NULL;
        }
      if (!is_first || (answer->status != 301 && answer->status != 400)
          || !news_s3_learn_region (request->url,
                                    g_hash_table_lookup (answer->headers, "x-amz-bucket-region")))
        return g_steal_pointer (&answer);
    }
}

static NewsResponse *
persist (NewsS3 *s3, const NewsS3Request *request, Fetch fetch, GError **error)
{
  g_autoptr (GPtrArray) headers = make_headers (s3, request);
  gint64 first_sent = g_get_monotonic_time ();
  for (GTimeSpan pause = FIRST_PAUSE;; pause = MIN (2 * pause, LONGEST_PAUSE))
    {
      gint64 sent = g_get_monotonic_time ();
      g_autoptr (GError) failure = NULL;
      g_autoptr (NewsResponse) answer = ask (s3, request, fetch, headers, &failure);
      gboolean is_good = answer != NULL && judge (s3, request, answer, &failure);
      gint64 began = note_outcome (sent, answer != NULL,
                                   g_error_matches (failure, NEWS_ERROR, NEWS_ERROR_UNAVAILABLE));
      if (is_good)
        return g_steal_pointer (&answer);
      if (began == 0
          || g_get_monotonic_time () - MIN (began, first_sent) > tempers[s3->patience].patience)
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return NULL;
        }
      g_usleep (g_random_int_range (pause / 2, pause));
    }
}

NewsResponse *
news_s3_request (NewsS3 *s3, const NewsS3Request *request, GError **error)
{
  Fetch fetch = news_helper_load ("newsfs-s3.so", "news_module_fetch", error);
  if (fetch == NULL || (s3->endpoint != NULL && !news_s3_check_endpoint (s3->endpoint, error)))
    return NULL;
  if (s3->patience == NEWS_S3_PATIENT || !is_known_silent ())
    return persist (s3, request, fetch, error);
  g_autofree char *host = news_s3_host (s3, request->url);
  news_fail (error, NEWS_ERROR_UNAVAILABLE, "S3 at %s does not answer", host);
  return NULL;
}
