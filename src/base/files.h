/* File operations that the C library leaves to each program. */
#pragma once

#include <glib.h>

/* Goes on after short writes and signals. Leaves the cause of a failure in errno. */
gboolean news_write_all (int fd, const void *data, gsize size);

/* fsync() for a file or a folder. */
gboolean news_sync_path (const char *path, GError **error);

/* Removes a file, or a folder with all in it, and follows no link. A missing one is no error. */
gboolean news_remove_tree (const char *path, GError **error);
