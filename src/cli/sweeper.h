/* A service that removes from S3 what purges and abandoned uploads have left there. */
#pragma once

#include "base/thread.h"
#include "db/store.h"

gboolean news_sweeper_run (NewsStore *store, NewsStop *stop, GError **error);
