/* Tells reading from scanning among the opens of a mount, and records the reading.
 *
 * An open is no reading if its program is a known scanner, or if its process group opens more items
 * than anyone could read without pausing. So opens are held until their group pauses, and an open
 * itself never waits for the store. A process has one of these at most. */
#pragma once

#include <glib.h>

typedef struct NewsReadingWatch NewsReadingWatch;

NewsReadingWatch *news_reading_start (const char *store_dir);

/* Records what is still held. No open may be under way. */
void news_reading_stop (NewsReadingWatch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsReadingWatch, news_reading_stop)

/* The thread @pid, which is 0 in another namespace, opens an item's file. It does nothing unless a
 * watch has been started. */
void news_reading_opened (gint64 item, int pid);
