#pragma once

#include "ingest/media/av/libav.h"

/* Shrinks an upright frame into one JPEG. */
int news_thumbnail_encode (AVFrame *frame, AVPacket *jpeg);
