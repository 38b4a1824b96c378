/* Moving whole versions and items about, in a filer's open batch. */
#pragma once

#include "ingest/filer.h"

/* Takes some of an item's @versions (gint64, oldest first) away to a new item in the trash. */
gboolean news_filer_part (NewsFiler *filer, gint64 item, const GArray *versions, const char *reason,
                          GError **error);
