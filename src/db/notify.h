/* Telling mounts and servers of a commit.
 *
 * Each watcher binds a datagram socket in the store's watchers/ folder. An empty datagram wakes it;
 * one that carries a descriptor has that closed once the watcher has caught up. */
#pragma once

#include <glib.h>
#include <sys/socket.h>
#include <sys/un.h>

/* Wakes every watcher of the store. Every commit does this. */
void news_watch_notify (const char *store_dir);

/* Also waits, for a few seconds at most, until each has caught up. A command that wrote does this
 * before it exits. */
void news_watch_sync (const char *store_dir);

/* For the watchers' side. */
#define NEWS_WATCHERS_FOLDER "watchers"

typedef union
{
  struct cmsghdr header;
  char room[CMSG_SPACE (sizeof (int))];
} NewsWatcherAttachment;

struct sockaddr_un news_watcher_address (int folder_fd, const char *name);
