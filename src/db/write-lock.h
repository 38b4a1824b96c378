/* The lock that queues a store's writers, in every process. A transaction takes it by itself; these
 * are for work that needs no transaction of ours, such as a checkpoint. */
#pragma once

#include "db/store.h"

gboolean news_store_lock (NewsStore *store, GError **error);
void news_store_unlock (NewsStore *store);
