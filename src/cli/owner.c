#include "cli/owner.h"

#include "base/error.h"
#include "db/owner.h"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

static char *became;

gboolean
news_owner_become (const char *store_dir, gboolean is_for_mount, GError **error)
{
  uid_t uid;
  gid_t gid;
  if (getuid () != 0 || !news_store_find_owner (store_dir, &uid, &gid) || uid == 0)
    return TRUE;
  became = news_user_name (uid);
  const struct passwd *account = getpwuid (uid);
  if (account != NULL)
    {
      gid = account->pw_gid;
      g_setenv ("HOME", account->pw_dir, TRUE);
    }
  g_setenv ("USER", became, TRUE);
  g_setenv ("LOGNAME", became, TRUE);
  uid_t effective = is_for_mount ? 0 : uid;
  return (initgroups (became, gid) == 0 && setresgid (gid, gid, gid) == 0
          && setresuid (uid, effective, effective) == 0)
         || news_fail_errno (error, "Cannot become %s, who owns the store %s", became, store_dir);
}

const char *
news_owner_became (void)
{
  return became;
}
