#include "catalogue/watch.h"

#include "catalogue/holds.h"
#include "db/notify.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define LONGEST_SLEEP_SECONDS 60

struct NewsWatch
{
  NewsStore *store;
  NewsWatchFunc func;
  gpointer data;
  char *path;
  int socket_fd;
  int stop_fd;
  GThread *thread;
};

static void
answer_burst (NewsWatch *watch)
{
  g_autoptr (GArray) waiting = g_array_new (FALSE, FALSE, sizeof (int));
  while (TRUE)
    {
      NewsWatcherAttachment attachment;
      struct msghdr message = { .msg_control = &attachment, .msg_controllen = sizeof attachment };
      if (recvmsg (watch->socket_fd, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) < 0)
        break;
      if (CMSG_FIRSTHDR (&message) != NULL && attachment.header.cmsg_type == SCM_RIGHTS)
        g_array_append_vals (waiting, CMSG_DATA (&attachment.header), 1);
    }
  watch->func (watch->data);
  for (guint i = 0; i < waiting->len; i++)
    close (g_array_index (waiting, int, i));
}

/* An embargo ends with no commit to announce it, so the watch makes that commit. */
static int
end_embargoes (NewsWatch *watch)
{
  g_autoptr (GError) error = NULL;
  if (!news_holds_end_due (watch->store, &error))
    return LONGEST_SLEEP_SECONDS * 1000;
  gint64 next = news_holds_next_end (watch->store);
  gint64 wait = next == 0 ? G_MAXINT : next * 1000 - g_get_real_time () / 1000;
  return CLAMP (wait, 1, LONGEST_SLEEP_SECONDS * 1000);
}

static gpointer
run (gpointer data)
{
  NewsWatch *watch = data;
  while (TRUE)
    {
      struct pollfd fds[] = { { watch->socket_fd, POLLIN }, { watch->stop_fd, POLLIN } };
      poll (fds, G_N_ELEMENTS (fds), end_embargoes (watch));
      if (fds[1].revents != 0)
        return NULL;
      if (fds[0].revents != 0)
        answer_burst (watch);
    }
}

static gboolean
bind_socket (NewsWatch *watch, const char *store_dir, GError **error)
{
  g_autofree char *folder = g_build_filename (store_dir, NEWS_WATCHERS_FOLDER, NULL);
  g_autofree char *name = g_strdup_printf ("%d-%08x", getpid (), g_random_int ());
  int folder_fd = g_mkdir_with_parents (folder, 0700) == 0 ? open (folder, O_PATH | O_CLOEXEC) : -1;
  struct sockaddr_un address = news_watcher_address (folder_fd, name);
  if (folder_fd >= 0 && bind (watch->socket_fd, &address, sizeof address) == 0)
    watch->path = g_build_filename (folder, name, NULL);
  else
    news_fail_errno (error, "Cannot watch the store %s", store_dir);
  if (folder_fd >= 0)
    close (folder_fd);
  return watch->path != NULL;
}

NewsWatch *
news_watch_start (const char *store_dir, NewsWatchFunc func, gpointer data, GError **error)
{
  NewsWatch *watch = g_new (NewsWatch, 1);
  *watch = (NewsWatch){ news_store_open (store_dir, error), func, data,
                        .socket_fd = socket (AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0),
                        .stop_fd = eventfd (0, EFD_CLOEXEC) };
  if (watch->store == NULL || !bind_socket (watch, store_dir, error))
    {
      news_watch_stop (watch);
      return NULL;
    }
  watch->thread = g_thread_new ("watch", run, watch);
  return watch;
}

void
news_watch_stop (NewsWatch *watch)
{
  if (watch == NULL)
    return;
  if (watch->path != NULL)
    unlink (watch->path);
  if (watch->thread != NULL)
    {
      eventfd_write (watch->stop_fd, 1);
      g_thread_join (watch->thread);
    }
  close (watch->socket_fd);
  close (watch->stop_fd);
  news_store_close (watch->store);
  g_free (watch->path);
  g_free (watch);
}
