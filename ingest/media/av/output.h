/* One file being written. It mends the times that a muxer would refuse. */
#pragma once

#include "ingest/media/av/libav.h"

typedef struct NewsAvOutput NewsAvOutput;

/* @container is "mp3", "flv" or "mp4". The last two get an index in front. */
int news_output_open (const char *path, const char *container, NewsAvOutput **output);
void news_output_free (NewsAvOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsAvOutput, news_output_free)

/* An output has one stream of each type at most, and @type finds it when writing. */
int news_output_add_copy (NewsAvOutput *output, const AVStream *stream);
int news_output_add_encoded (NewsAvOutput *output, const AVCodecContext *encoder);

/* @title may be NULL. */
int news_output_start (NewsAvOutput *output, const char *title);
int news_output_write (NewsAvOutput *output, enum AVMediaType type, const AVPacket *packet);
int news_output_finish (NewsAvOutput *output);
