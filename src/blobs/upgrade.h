/* The blobs' pass in the upgrade from format 1. */
#pragma once

#include "db/sweep.h"

gboolean news_blobs_upgrade (NewsStore *store, NewsProgressFunc progress, GError **error);
