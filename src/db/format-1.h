/* Format 1 had a checksum in the last 8 bytes of each page. The upgrade verifies them one last
 * time, since it would otherwise take damaged rows as right. */
#pragma once

#include "db/store.h"

/* The handle must be the only one. */
gboolean news_format_1_verify (NewsStore *store, GError **error);
