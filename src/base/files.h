/* File operations that the C library leaves to each program. */
#pragma once

#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

/* For g_auto(): a descriptor, or -1, that is closed when the scope ends. */
typedef int NewsFd;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC (NewsFd, close, -1)

/* Goes on after short writes and signals. Leaves the cause of a failure in errno. */
gboolean news_write_all (int fd, const void *data, gsize size);

/* fsync() for a file or a folder. */
gboolean news_sync_path (const char *path, GError **error);

/* Makes what is missing of a path, for its owner alone, so that it survives a power cut. */
gboolean news_make_folder_durably (const char *path, GError **error);

/* Syncs a file, and moves it into a folder that it makes if need be. */
gboolean news_move_durably (const char *from, const char *to, GError **error);

/* Removes a file, or a folder with all in it, and follows no link. A missing one is no error. */
gboolean news_remove_tree (const char *path, GError **error);

/* Whether two looks at a file show the same size and time of change. */
gboolean news_file_is_unchanged (const struct stat *before, const struct stat *after);

/* Whether @path is @folder or lies below it. Both are absolute and canonical. */
gboolean news_path_lies_in (const char *path, const char *folder);
