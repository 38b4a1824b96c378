/* Makes the sound's share of a fingerprint, in fixed memory: when the slots are full, pairs are
 * joined. It hears only the telephone band, which every encoder keeps. */
#pragma once

#include "base/media-fingerprint.h"
#include "ingest/media/av/libav.h"

typedef struct NewsListener NewsListener;

NewsListener *news_listener_new (void);
void news_listener_free (NewsListener *listener);
int news_listener_hear (NewsListener *listener, const AVFrame *frame);

/* @fingerprint then borrows from the listener. */
void news_listener_describe (NewsListener *listener, NewsMediaFingerprint *fingerprint);
