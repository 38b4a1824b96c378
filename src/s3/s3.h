/* Objects on any S3 service, named "s3://BUCKET/KEY". Thread-safe.
 *
 * libcurl is loaded with the first request. Each request is signed, carries the checksums of its
 * body, and is tried again with back-off while the service is unreachable or busy. Errors are
 * NEWS_ERROR_UNAVAILABLE for that, _NOT_FOUND for a missing key, _STORAGE for an object of the
 * wrong size, and else _DENIED. */
#pragma once

#include "base/error.h"
#include "base/settings.h"

typedef struct NewsS3 NewsS3;

typedef enum
{
  NEWS_S3_PROMPT,  /* someone waits: an outage is an error within seconds */
  NEWS_S3_PATIENT, /* waits out the first half minute of an outage */
} NewsS3Patience;

/* Takes s3.endpoint and s3.region from @settings, and the credentials as the AWS tools do. */
NewsS3 *news_s3_new (NewsSettings *settings, NewsS3Patience patience);
void news_s3_free (NewsS3 *s3);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsS3, news_s3_free)

gboolean news_s3_is_url (const char *text);

/* Both fail with NEWS_ERROR_USAGE. */
gboolean news_s3_check_url (const char *url, GError **error);
gboolean news_s3_check_endpoint (const char *endpoint, GError **error);

/* Returns: (transfer full): the host, with any port, that serves @url. Makes no request. */
char *news_s3_host (NewsS3 *s3, const char *url);

/* An object's place, in the terms of other S3 clients. */
typedef struct
{
  char *bucket;
  const char *key; /* within the URL */
  const char *region;
  char *endpoint; /* NULL for Amazon's */
  gboolean has_bucket_in_path;
} NewsS3Place;

NewsS3Place news_s3_locate (NewsS3 *s3, const char *url);
void news_s3_place_clear (NewsS3Place *place);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsS3Place, news_s3_place_clear)

/* Returns: (transfer full): this process's environment, such that a program built on an AWS SDK
 * takes the same credentials, and asks no metadata service for others. */
char **news_s3_environ (NewsS3 *s3);

/* Fills @buffer. It is asked for each byte once, in order. */
typedef gboolean (*NewsS3Source) (gpointer data, void *buffer, gsize size, guint64 offset,
                                  GError **error);

/* The object appears whole or not at all. A large one goes up in parts. */
gboolean news_s3_put (NewsS3 *s3, const char *url, guint64 size, NewsS3Source source, gpointer data,
                      GError **error);
gboolean news_s3_put_file (NewsS3 *s3, const char *url, const char *path, GError **error);

/* Returns: (transfer full): exactly the @size bytes at @offset. */
GBytes *news_s3_get (NewsS3 *s3, const char *url, guint64 offset, gsize size, GError **error);

/* A missing object is no error. */
gboolean news_s3_remove (NewsS3 *s3, const char *url, GError **error);

/* The same, with all the versions that a versioned bucket would keep. If the service forbids that,
 * they stay, with a warning on stderr. */
gboolean news_s3_erase (NewsS3 *s3, const char *url, GError **error);

typedef gboolean (*NewsS3Visit) (const char *url, guint64 size, gpointer data, GError **error);

/* Visits every object whose name begins with @prefix. @visit may remove it. */
gboolean news_s3_list (NewsS3 *s3, const char *prefix, NewsS3Visit visit, gpointer data,
                       GError **error);

/* Whether the service answers, and lets us list @prefix. */
gboolean news_s3_probe (NewsS3 *s3, const char *prefix, GError **error);

typedef gboolean (*NewsS3Spare) (const char *url, gpointer data);

/* Erases the objects and unfinished uploads whose names begin with @prefix, except those for which
 * @spare (nullable) is true. @removed (nullable) is raised by the number of objects. */
gboolean news_s3_remove_all (NewsS3 *s3, const char *prefix, NewsS3Spare spare, gpointer data,
                             guint64 *removed, GError **error);
