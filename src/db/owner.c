#include "db/owner.h"

#include "base/error.h"

#include <errno.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

char *
news_user_name (uid_t uid)
{
  struct passwd account, *found = NULL;
  char room[4096];
  getpwuid_r (uid, &account, room, sizeof room, &found);
  return found != NULL ? g_strdup (found->pw_name) : g_strdup_printf ("#%u", uid);
}

gboolean
news_store_find_owner (const char *dir, uid_t *uid, gid_t *gid)
{
  g_autofree char *catalogue = g_build_filename (dir, "catalogue.db", NULL);
  struct stat status;
  if (lstat (catalogue, &status) != 0 && stat (dir, &status) != 0)
    return FALSE;
  *uid = status.st_uid;
  *gid = status.st_gid;
  return TRUE;
}

gboolean
news_store_check_access (const char *dir, GError **error)
{
  g_autofree char *catalogue = g_build_filename (dir, "catalogue.db", NULL);
  if (access (catalogue, R_OK) == 0 || errno != EACCES)
    return TRUE;
  uid_t uid;
  gid_t gid;
  if (!news_store_find_owner (dir, &uid, &gid) || uid == getuid ())
    return news_fail (error, NEWS_ERROR_DENIED, "Cannot open the store %s: %s", dir,
                      g_strerror (EACCES));
  g_autofree char *owner = news_user_name (uid);
  return news_fail (error, NEWS_ERROR_DENIED,
                    "The store %s belongs to %s; run this as that user, or with sudo", dir, owner);
}
