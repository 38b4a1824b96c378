/* The headline, description, date and position in a recording's or clip's tags. */
#pragma once

#include "base/record.h"
#include "ingest/media/av/libav.h"

/* @stream is the main one; Ogg keeps the tags there. Subtitles in @record stay its body. */
void news_av_read_tags (const AVFormatContext *format, const AVStream *stream, const char *name,
                        NewsRecord *record);
