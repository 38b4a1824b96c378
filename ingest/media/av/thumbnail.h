#pragma once

#include "ingest/media/av/libav.h"

/* Shrinks an upright frame and gives it to @take as one JPEG. */
int news_thumbnail_encode (AVFrame *frame, NewsPacketFunc take, gpointer data);
