/* Mount points as the system's table shows them, which it does even for a dead daemon. */
#pragma once

#include <glib.h>

/* Returns: (transfer full): @point with its links resolved, as the table has it, without entering
 * what is mounted there. */
char *news_mount_point_resolve (const char *point);

/* Returns: (transfer full) (nullable): a place where a live daemon serves the store for writing. */
char *news_mount_point_of_store (const char *store_dir);

/* Clears what a dead daemon left at @point, and checks that the store may be mounted there. */
gboolean news_mount_point_prepare (const char *point, const char *store_dir, GError **error);

/* Unmounts, and waits until the daemon has ended. @lazily: even while it is in use, without
 * waiting. */
gboolean news_mount_point_unmount (const char *point, gboolean lazily, GError **error);
