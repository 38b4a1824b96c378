/* Release 0.2.0 filed wget's command line and log from a WARC file, with any password in them. */
#pragma once

#include "db/sweep.h"

/* Puts those items in the trash. */
gboolean news_trash_crawler_records (NewsStore *store, NewsProgressFunc progress, GError **error);
