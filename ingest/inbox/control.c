#include "ingest/inbox/control.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define SOCKET_NAME "inbox.socket"
#define CLIENT_PATIENCE_SECONDS 2
#define SERVER_PATIENCE_SECONDS 60

struct NewsControl
{
  int listener;
  NewsControlFunc func;
  gpointer data;
  GThread *thread;
};

/* An address holds only 107 bytes, so the store is reached through a descriptor. */
static int
open_socket (const char *store_dir, gboolean listens)
{
  g_auto (NewsFd) folder = open (store_dir, O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0)
    return -1;
  struct sockaddr_un address = { AF_UNIX };
  snprintf (address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/" SOCKET_NAME, folder);
  if (listens)
    unlink (address.sun_path);
  int fd = socket (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (fd >= 0
      && (listens ? bind (fd, &address, sizeof address) != 0 || listen (fd, SOMAXCONN) != 0
                  : connect (fd, &address, sizeof address) != 0))
    close (g_steal_fd (&fd));
  return fd;
}

static void
set_patience (int fd, int seconds)
{
  struct timeval time = { seconds };
  setsockopt (fd, SOL_SOCKET, SO_RCVTIMEO, &time, sizeof time);
  setsockopt (fd, SOL_SOCKET, SO_SNDTIMEO, &time, sizeof time);
}

static void
send_json (int fd, const json_t *value)
{
  g_autofree char *line = news_json_line (value);
  gsize left = strlen (line);
  for (const char *next = line; left > 0;)
    {
      gssize sent = TEMP_FAILURE_RETRY (send (fd, next, left, MSG_NOSIGNAL));
      if (sent <= 0)
        break;
      next += sent;
      left -= sent;
    }
  shutdown (fd, SHUT_WR);
}

static size_t
read_some (void *buffer, size_t size, void *fd)
{
  return TEMP_FAILURE_RETRY (read (*(int *) fd, buffer, size));
}

static gpointer
serve (gpointer data)
{
  NewsControl *control = data;
  for (;;)
    {
      g_auto (NewsFd) fd = accept4 (control->listener, NULL, NULL, SOCK_CLOEXEC);
      if (fd < 0 && errno == EINVAL)
        return NULL;
      if (fd < 0)
        {
          g_usleep (G_USEC_PER_SEC / 10);
          continue;
        }
      set_patience (fd, CLIENT_PATIENCE_SECONDS);
      g_autoptr (json_t) request = json_load_callback (read_some, &fd, 0, NULL);
      g_autoptr (json_t) answer = request != NULL ? control->func (request, control->data) : NULL;
      if (answer != NULL)
        send_json (fd, answer);
    }
}

NewsControl *
news_control_start (const char *store_dir, NewsControlFunc func, gpointer data)
{
  int listener = open_socket (store_dir, TRUE);
  if (listener < 0)
    return NULL;
  NewsControl *control = g_new (NewsControl, 1);
  *control = (NewsControl){ listener, func, data };
  control->thread = g_thread_new ("inbox-control", serve, control);
  return control;
}

void
news_control_stop (NewsControl *control)
{
  /* This makes accept() fail with EINVAL. */
  shutdown (control->listener, SHUT_RDWR);
  g_thread_join (control->thread);
  close (control->listener);
  g_free (control);
}

json_t *
news_control_ask (const char *store_dir, const json_t *request)
{
  g_auto (NewsFd) fd = open_socket (store_dir, FALSE);
  if (fd < 0)
    return NULL;
  set_patience (fd, SERVER_PATIENCE_SECONDS);
  send_json (fd, request);
  return json_load_callback (read_some, &fd, 0, NULL);
}
