/* The blobs' pass in the upgrade from format 1. */
#pragma once

#include "db/store.h"

gboolean news_blobs_upgrade (NewsStore *store, GError **error);
