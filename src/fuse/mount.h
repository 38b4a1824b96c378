/* The tree as a FUSE filesystem, with its inbox. */
#pragma once

#include <glib.h>

typedef struct NewsMount NewsMount;

/* Mounts the store at @point, which is absolute; requests wait until news_mount_serve().
 * @options (nullable) are those of mount(8) and fuse(8), separated by commas. A wrong one is
 * NEWS_ERROR_USAGE. A stale mount at @point is cleared first. */
NewsMount *news_mount_new (const char *store_dir, const char *point, const char *options,
                           GError **error);

/* Whether that was asked for, or the store cannot be written yet. Such a mount files nothing. */
gboolean news_mount_is_read_only (NewsMount *mount);

typedef void (*NewsMountFunc) (gpointer data);

/* Returns once the tree has been unmounted, or on SIGTERM, SIGINT or SIGHUP. Calls @resumed if the
 * mount ceases to be read-only. */
gboolean news_mount_serve (NewsMount *mount, NewsMountFunc resumed, gpointer data, GError **error);

/* Unmounts, if need be. */
void news_mount_free (NewsMount *mount);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsMount, news_mount_free)
