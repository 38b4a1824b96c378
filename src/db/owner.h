/* Whose a store is. */
#pragma once

#include <glib.h>
#include <sys/types.h>

/* Returns: (transfer full): a user's name, or "#NUMBER" as sudo takes it. */
char *news_user_name (uid_t uid);

/* The owner of its catalogue, or else of its folder. Returns FALSE if there is neither. */
gboolean news_store_find_owner (const char *dir, uid_t *uid, gid_t *gid);

/* Fails, naming the owner, if this user may not read it. */
gboolean news_store_check_access (const char *dir, GError **error);
