/* How SQLite reads a standby's catalogue, whose path leads to a newer file every second or so (see
 * replica/standby.h). Each read transaction opens the file that is current, and locks it so that
 * Litestream cannot write to it. So a reader sees one state, and never waits. */
#pragma once

#include <glib.h>

/* Returns the name under which the VFS is registered. */
const char *news_standby_vfs (void);

/* Opens a copy of the catalogue, with the lock of a SQLite reader. Returns the descriptor, or -1
 * with errno set: to EAGAIN if Litestream is writing. */
int news_standby_copy_open (const char *path);
