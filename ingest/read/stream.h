/* An input read front to back, through gzip or not, in memory that does not grow with it. */
#pragma once

#include <glib.h>

/* Past this much output, gzip may expand by at most this factor. Deflate's own limit is 1,032. */
#define NEWS_FREE_EXPANSION ((gsize) 256 << 20)
#define NEWS_MAX_EXPANSION 500

typedef struct NewsStream NewsStream;

NewsStream *news_stream_new (GBytes *bytes);
NewsStream *news_stream_new_gzip (GBytes *bytes);
NewsStream *news_stream_new_deflate (GBytes *bytes); /* with neither gzip's header nor zlib's */

/* Another stream of the same input, from its start. */
NewsStream *news_stream_again (const NewsStream *stream);
void news_stream_free (NewsStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsStream, news_stream_free)

/* The next @wanted bytes, borrowed until the next call. @size is less at the end or at a fault. */
const char *news_stream_peek (NewsStream *stream, gsize wanted, gsize *size);

/* Returns: (transfer full): the next @size bytes, which were peeked. */
GBytes *news_stream_take (NewsStream *stream, gsize size);

/* Moves on by @size bytes. Returns: whether there were so many. */
gboolean news_stream_skip (NewsStream *stream, guint64 size);

/* Fails if the stream ended at a fault: NEWS_ERROR_INCOMPLETE, _INVALID or _LIMIT. */
gboolean news_stream_check (const NewsStream *stream, GError **error);
