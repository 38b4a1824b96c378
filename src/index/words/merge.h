/* Keeps the word index to a few dozen segments. */
#pragma once

#include "db/store.h"

/* Does a share of merging in proportion to the @bytes just added. */
void news_segments_merge (NewsStore *store, gint64 bytes);
