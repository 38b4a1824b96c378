/* Packets out of bytes. FFmpeg is given no name and may open nothing, and only the demuxers of
 * plain containers are allowed, so no playlist or reference reaches another file. */
#pragma once

#include "ingest/media/av/clock.h"

typedef struct
{
  AVFormatContext *format;
  double origin; /* the second that becomes time zero */

  /* Private. */
  AVIOContext *io;
  GBytes *bytes; /* borrowed; NULL if it is the file `fd` */
  int fd;
  gint64 size;
  gint64 offset;
  NewsClock *clock;
} NewsSource;

/* With @analyse it decodes a little, to learn the streams' parameters. Without,
 * the durations are only those that the file declares. */
NewsSource *news_source_open_bytes (GBytes *bytes, gboolean analyse, GError **error);
NewsSource *news_source_open_file (int fd, GError **error); /* analysed */
void news_source_free (NewsSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsSource, news_source_free)

/* Analyses a source that was opened without, from the place of @packet on. */
gboolean news_source_analyse_from (NewsSource *source, const AVPacket *packet, GError **error);

/* Replaces @packet; FALSE at the end. Times count from the origin, and run on where a broadcast's
 * clock jumps. */
gboolean news_source_next (NewsSource *source, AVPacket *packet);
