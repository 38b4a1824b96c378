/* Stored FLV clips as MP4, which browsers play. A helper process repackages each on first use.
 * The results are unlinked files, so nothing of them outlasts the server; the least recently used
 * go when they pass the limit. Thread-safe. */
#pragma once

#include "fs-layout/node.h"
#include "http/content.h"

typedef struct NewsClips NewsClips;

NewsClips *news_clips_new (guint64 max_bytes);
void news_clips_free (NewsClips *clips);

/* Returns: (transfer full): the MP4 of @flv, a stored part. */
NewsContent *news_clips_get (NewsClips *clips, NewsStore *store, const NewsNode *flv,
                             GError **error);

/* The same, or NULL if it has yet to be made. */
NewsContent *news_clips_peek (NewsClips *clips, const NewsNode *flv);
