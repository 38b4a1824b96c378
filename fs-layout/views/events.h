#pragma once

#include "fs-layout/dir.h"

/* A directory that holds an event's items. */
NewsDir *news_event_dir_new (NewsDir *parent, const char *name, gint64 event);

/* A kind's `lookup` for such directories, whose names end in their connectors. */
gboolean news_event_dir_lookup (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node,
                                GError **error);
