/* The body of an answer, which many requests may share, and how ranges and ETags apply to it. */
#pragma once

#include "blobs/blobs.h"

#include <microhttpd.h>

#define NEWS_JSON_TYPE "application/json; charset=utf-8"
#define NEWS_TEXT_TYPE "text/plain; charset=utf-8"

/* For Content-Security-Policy. The first is that of whatever is not meant to be a page. */
#define NEWS_POLICY_INERT "default-src 'none'; frame-ancestors 'none'; sandbox"
#define NEWS_POLICY_DIGEST                                                                         \
  "default-src 'none'; img-src 'self' data:; media-src 'self'; style-src 'unsafe-inline'; "        \
  "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
#define NEWS_POLICY_READER                                                                         \
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; "    \
  "connect-src 'self'; manifest-src 'self'; worker-src 'self'; base-uri 'none'; "                  \
  "form-action 'self'; frame-ancestors 'none'"

typedef struct
{
  const char *type;   /* static */
  const char *policy; /* static */
  char *disposition;  /* nullable */
  char etag[20];
  guint64 size;

  /* One of these. */
  GBytes *bytes;
  NewsBlob *blob;
} NewsContent;

/* Both take their first argument. @blob is NULL after an error, and @identity differs whenever its
 * content does. */
NewsContent *news_content_for_bytes (GBytes *bytes, const char *type);
NewsContent *news_content_for_blob (NewsBlob *blob, const char *type, const char *identity,
                                    GError **error);

void news_content_unref (NewsContent *content);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsContent, news_content_unref)

/* Makes it something that a browser saves as @name, and never shows, unless either is NULL. */
NewsContent *news_content_as_download (NewsContent *content, const char *name);

/* What keeping it takes, in bytes. A descriptor counts too, as there are few. */
gsize news_content_cost (const NewsContent *content);

/* The media type that a file's name stands for, or NULL. */
const char *news_media_type_of (const char *name);

/* With a @connection, the request's Range and conditions may change @status from 200. */
struct MHD_Response *news_content_respond (NewsContent *content, struct MHD_Connection *connection,
                                           guint *status);
