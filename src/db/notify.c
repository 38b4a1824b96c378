#include "db/notify.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#define SYNC_MILLISECONDS 5000

/* A socket's path is at most 107 bytes, and a store's may be longer. */
struct sockaddr_un
news_watcher_address (int folder_fd, const char *name)
{
  struct sockaddr_un address = { .sun_family = AF_UNIX };
  g_snprintf (address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", folder_fd, name);
  return address;
}

static void
wake_one (int sender, int folder_fd, const char *name, int attached_fd)
{
  struct sockaddr_un address = news_watcher_address (folder_fd, name);
  struct msghdr message = { .msg_name = &address, .msg_namelen = sizeof address };
  NewsWatcherAttachment attachment = { .room = { 0 } };
  if (attached_fd >= 0)
    {
      attachment.header.cmsg_len = CMSG_LEN (sizeof (int));
      attachment.header.cmsg_level = SOL_SOCKET;
      attachment.header.cmsg_type = SCM_RIGHTS;
      memcpy (CMSG_DATA (&attachment.header), &attached_fd, sizeof (int));
      message.msg_control = &attachment;
      message.msg_controllen = sizeof attachment;
    }
  /* A full queue will wake the watcher anyway; a refusal means that its process has died. */
  if (sendmsg (sender, &message, attached_fd >= 0 ? 0 : MSG_DONTWAIT) < 0 && errno == ECONNREFUSED)
    unlinkat (folder_fd, name, 0);
}

static void
wake_all (const char *store_dir, int attached_fd)
{
  g_autofree char *path = g_build_filename (store_dir, NEWS_WATCHERS_FOLDER, NULL);
  DIR *folder = opendir (path);
  if (folder == NULL)
    return;
  int sender = socket (AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  struct timeval patience = { .tv_sec = SYNC_MILLISECONDS / 1000 };
  setsockopt (sender, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  for (struct dirent *entry; (entry = readdir (folder)) != NULL;)
    if (entry->d_name[0] != '.')
      wake_one (sender, dirfd (folder), entry->d_name, attached_fd);
  close (sender);
  closedir (folder);
}

void
news_watch_notify (const char *store_dir)
{
  wake_all (store_dir, -1);
}

void
news_watch_sync (const char *store_dir)
{
  int ends[2];
  if (pipe2 (ends, O_CLOEXEC) != 0)
    return;
  wake_all (store_dir, ends[1]);
  close (ends[1]);
  poll (&(struct pollfd){ .fd = ends[0], .events = POLLIN }, 1, SYNC_MILLISECONDS);
  close (ends[0]);
}
