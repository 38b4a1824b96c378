/* The lines of a stream, as the file has them and as UTF-8, whatever its encoding and line ends.
 * Lines can be read ahead and given back, so that a row may span several. */
#pragma once

#include "ingest/read/stream.h"

typedef struct
{
  NewsStream *stream;
  char *charset;       /* NULL while every line has been UTF-8 */
  gsize unit;          /* bytes in a line feed */
  gsize low_byte;      /* which of them is not zero */
  gboolean ends_at_cr; /* as well as at LF and CR LF */
  gint64 number;       /* of the first line not taken */

  /* Private. */
  gint64 ahead;     /* lines read ahead */
  gsize offset;     /* the bytes that they cover */
  gsize last_end;   /* the size of the last one's line end */
  char *decoded;    /* the last one */
  gboolean overran; /* the limit */
} NewsTableScanner;

/* Borrowed until the next call. */
typedef struct
{
  const char *text; /* without its line end or a terminator; NULL if it cannot be decoded */
  gsize length;
  gboolean is_ended; /* only the last line can lack its end */
} NewsScannedLine;

/* Takes @stream. With no @charset, a byte-order mark or else the lines themselves tell it. */
NewsTableScanner *news_scanner_new (NewsStream *stream, const char *charset);
void news_scanner_free (NewsTableScanner *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsTableScanner, news_scanner_free)

/* Reads one more line ahead. FALSE at the end, or once NEWS_MAX_ROW_SIZE has been read ahead. */
gboolean news_scanner_read (NewsTableScanner *lines, NewsScannedLine *line);

/* Gives back what was read ahead. */
void news_scanner_rewind (NewsTableScanner *lines);

/* Moves past what was read ahead. Returns: (transfer full): its bytes, without the last line end.
 */
GBytes *news_scanner_take (NewsTableScanner *lines);

/* Appends a line end in the file's own encoding. */
void news_scanner_append_end (const NewsTableScanner *lines, GString *out);

/* Fails if the lines ended at a fault of the stream, or at the limit. */
gboolean news_scanner_check (const NewsTableScanner *lines, GError **error);
