/* A progress bar on stderr, drawn only on a terminal and only once work has taken a moment.
 * Thread-safe. */
#pragma once

#include <glib.h>

typedef struct
{
  GMutex lock;
  gint64 started;
  gint64 drawn; /* when, or 0 while it is not on the screen */
} NewsProgress;

gboolean news_progress_is_shown (void);

/* For a zeroed @progress. With no @total, it shows only the count. */
void news_progress_update (NewsProgress *progress, guint64 done, guint64 total, guint64 count,
                           const char *unit);

/* Takes it off the screen, before a message or at the end. */
void news_progress_hide (NewsProgress *progress);

/* The same two for the process's one bar; the first is a NewsProgressFunc. */
void news_progress_show (guint64 done, guint64 total, const char *unit);
void news_progress_end (void);
