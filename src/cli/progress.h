/* The progress bar on stderr, drawn only on a terminal and only once work has taken a moment.
 * Thread-safe. */
#pragma once

#include <glib.h>

gboolean news_progress_is_shown (void);

/* With no @total, it shows only the count. */
void news_progress_update (guint64 done, guint64 total, guint64 count, const char *unit);

/* The same as a NewsProgressFunc, which counts what is done. */
void news_progress_show (guint64 done, guint64 total, const char *unit);

/* Takes it off the screen until the next update. A complaint does so by itself. */
void news_progress_end (void);
