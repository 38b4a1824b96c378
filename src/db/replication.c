#include "db/replication.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOCK_FILE "replica/lock"
#define PAUSE (50 * G_TIME_SPAN_MILLISECOND)

gboolean
news_store_has_file (const char *dir, const char *name)
{
  g_autofree char *path = g_build_filename (dir, name, NULL);
  return access (path, F_OK) == 0;
}

char *
news_store_read_note (const char *dir, const char *name)
{
  g_autofree char *path = g_build_filename (dir, name, NULL);
  char *text = NULL;
  return g_file_get_contents (path, &text, NULL, NULL) ? g_strstrip (text) : NULL;
}

gboolean
news_store_write_note (const char *dir, const char *name, const char *text, GError **error)
{
  g_autofree char *path = g_build_filename (dir, name, NULL);
  g_autofree char *folder = g_path_get_dirname (path);
  return news_make_folder_durably (folder, error)
         && g_file_set_contents_full (path, text, -1,
                                      G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                      0600, error);
}

gboolean
news_store_is_standby (const char *dir)
{
  return news_store_has_file (dir, NEWS_STANDBY_FOLDER)
         && !news_store_has_file (dir, "catalogue.db");
}

gboolean
news_store_check_is_primary (const char *dir, GError **error)
{
  if (news_store_is_standby (dir))
    return news_fail (error, NEWS_ERROR_READ_ONLY,
                      "The store %s is a standby; make changes on the primary, or run "
                      "`newsfs promote` if that is gone",
                      dir);
  return !news_store_has_file (dir, NEWS_REPLICA_SUPERSEDED)
         || news_fail (error, NEWS_ERROR_READ_ONLY,
                       "The store %s is read-only, because a standby was promoted in its place",
                       dir);
}

gboolean
news_store_is_read_only (const char *dir)
{
  return (access (dir, W_OK) != 0 && errno != ENOENT) || !news_store_check_is_primary (dir, NULL);
}

guint
news_store_promotions (const char *dir)
{
  g_autofree char *text = news_store_read_note (dir, NEWS_REPLICA_PROMOTIONS);
  return text != NULL ? g_ascii_strtoull (text, NULL, 10) : 0;
}

int
news_replication_lock (const char *dir, NewsReplicationLock which)
{
  g_autofree char *path = g_build_filename (dir, LOCK_FILE, NULL);
  struct flock lock = { .l_type = which == NEWS_REPLICATION_RUNNING ? F_WRLCK : F_RDLCK,
                        .l_start = which,
                        .l_len = 1 };
  int fd = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (fd < 0 || fcntl (fd, F_OFD_SETLK, &lock) == 0)
    return fd;
  close (fd);
  return -1;
}

gboolean
news_replication_is_locked (const char *dir, NewsReplicationLock which)
{
  g_autofree char *path = g_build_filename (dir, LOCK_FILE, NULL);
  struct flock lock = { .l_type = F_WRLCK, .l_start = which, .l_len = 1 };
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return FALSE;
  gboolean is_locked = fcntl (fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
  close (fd);
  return is_locked;
}

gint64
news_replication_uploaded_time (const char *dir)
{
  g_autofree char *path = g_build_filename (dir, NEWS_REPLICA_UPLOADED, NULL);
  struct stat status;
  return stat (path, &status) == 0
             ? status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000
             : 0;
}

gboolean
news_replication_wait (const char *dir, GTimeSpan patience, GError **error)
{
  for (gint64 start = g_get_real_time ();
       news_store_has_file (dir, NEWS_REPLICA_URL) && news_replication_uploaded_time (dir) < start;
       g_usleep (PAUSE))
    {
      if (!news_store_check_is_primary (dir, error))
        return FALSE;
      if (!news_replication_is_locked (dir, NEWS_REPLICATION_RUNNING))
        return news_fail (error, NEWS_ERROR_UNAVAILABLE,
                          "The replica is out of date; start `newsfs replicate`, or give the "
                          "replica up with `newsfs replicate --end`");
      if (g_get_real_time () - start > patience)
        return news_fail (error, NEWS_ERROR_UNAVAILABLE,
                          "The replica has not caught up yet; `newsfs status` shows when it has");
    }
  return TRUE;
}
