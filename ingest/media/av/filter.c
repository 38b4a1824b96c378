#include "ingest/media/av/filter.h"

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

struct NewsFrameFilter
{
  char *chain;
  NewsFrameFunc take;
  gpointer data;
  AVFilterGraph *graph;
  AVFilterContext *entrance;
  AVFilterContext *exit;
  int width;
  int height;
  int format;
};

NewsFrameFilter *
news_frame_filter_new (NewsFrameFunc take, gpointer data, const char *format, ...)
{
  NewsFrameFilter *filter = g_new0 (NewsFrameFilter, 1);
  va_list arguments;
  va_start (arguments, format);
  filter->chain = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  filter->take = take;
  filter->data = data;
  return filter;
}

void
news_frame_filter_free (NewsFrameFilter *filter)
{
  avfilter_graph_free (&filter->graph);
  g_free (filter->chain);
  g_free (filter);
}

static int
build (NewsFrameFilter *filter, const AVFrame *frame)
{
  filter->width = frame->width;
  filter->height = frame->height;
  filter->format = frame->format;
  g_autofree char *text = g_strdup_printf (
      "buffer@in=video_size=%dx%d:pix_fmt=%d:time_base=1/1000:pixel_aspect=1/1,%s,buffersink@out",
      frame->width, frame->height, frame->format, filter->chain);
  avfilter_graph_free (&filter->graph);
  filter->graph = avfilter_graph_alloc ();
  filter->graph->nb_threads = 1;
  int status = avfilter_graph_parse_ptr (filter->graph, text, NULL, NULL, NULL);
  filter->entrance = avfilter_graph_get_filter (filter->graph, "buffer@in");
  filter->exit = avfilter_graph_get_filter (filter->graph, "buffersink@out");
  return status < 0 ? status : avfilter_graph_config (filter->graph, NULL);
}

static int
run (NewsFrameFilter *filter, AVFrame *frame)
{
  if (filter->graph == NULL)
    return 0;
  g_autoptr (AVFrame) out = av_frame_alloc ();
  int status = av_buffersrc_add_frame_flags (filter->entrance, frame, AV_BUFFERSRC_FLAG_KEEP_REF);
  while (status >= 0 && (status = av_buffersink_get_frame (filter->exit, out)) >= 0)
    {
      out->pts =
          av_rescale_q (out->pts, av_buffersink_get_time_base (filter->exit), NEWS_MILLISECONDS);
      status = filter->take (out, filter->data);
      av_frame_unref (out);
    }
  return status == AVERROR (EAGAIN) || status == AVERROR_EOF ? 0 : status;
}

int
news_frame_filter_push (NewsFrameFilter *filter, AVFrame *frame)
{
  int status = 0;
  if (frame != NULL
      && (frame->width != filter->width || frame->height != filter->height
          || frame->format != filter->format)
      && (status = run (filter, NULL)) >= 0)
    status = build (filter, frame);
  return status < 0 ? status : run (filter, frame);
}
