/* When something recurs: "hourly", "daily", "daily 08:00", "weekly", "weekly mon 08:00", or every
 * so many seconds, minutes, hours or days: "30m", "every 2h". Clock times are local. */
#pragma once

#include <glib.h>

/* Sets @next to the first such Unix time after @now. A wrong text is NEWS_ERROR_USAGE. */
gboolean news_schedule_next (const char *schedule, gint64 now, gint64 *next, GError **error);
