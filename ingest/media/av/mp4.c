#include "ingest/media/av/mp4.h"

#include "ingest/media/av/output.h"

#include <unistd.h>

static enum AVMediaType
type_of (const NewsSource *source, int index)
{
  return source->format->streams[index]->codecpar->codec_type;
}

static int
repackage (NewsSource *source, const char *path)
{
  g_autoptr (NewsAvOutput) output = NULL;
  int status = news_output_open (path, "mp4", &output);
  int chosen[AVMEDIA_TYPE_AUDIO + 1];
  for (int type = AVMEDIA_TYPE_VIDEO; type <= AVMEDIA_TYPE_AUDIO; type++)
    if ((chosen[type] = av_find_best_stream (source->format, type, -1, -1, NULL, 0)) >= 0
        && status >= 0)
      status = news_output_add_copy (output, source->format->streams[chosen[type]]);
  if (status >= 0)
    status = news_output_start (output, NULL);

  g_autoptr (AVPacket) packet = av_packet_alloc ();
  while (status >= 0 && news_source_next (source, packet))
    if (packet->stream_index == chosen[AVMEDIA_TYPE_VIDEO]
        || packet->stream_index == chosen[AVMEDIA_TYPE_AUDIO])
      status = news_output_write (output, type_of (source, packet->stream_index), packet);
  if (status >= 0)
    status = source->io->error;
  return status < 0 ? status : news_output_finish (output);
}

gboolean
news_mp4_from_flv (int fd, const char *path, GError **error)
{
  g_autoptr (NewsSource) source = news_source_open_file (fd, error);
  if (source == NULL)
    return FALSE;
  if (news_av_check (repackage (source, path), "Cannot make the MP4", error))
    return TRUE;
  unlink (path);
  return FALSE;
}
