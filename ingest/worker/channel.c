#include "ingest/worker/channel.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#define HEADER_SIZE (1 + sizeof (guint32))
#define MAX_MESSAGE_SIZE (1u << 30)
#define READ_SIZE (256 * 1024)
#define KEPT_BUFFER_SIZE (8 * 1024 * 1024)

struct NewsChannel
{
  int fd;
  gboolean takes_files;

  GString *out;
  gsize message_start;
  gsize sent;
  int attached[NEWS_CHANNEL_MAX_FILES];
  guint n_attached;

  GString *in;
  gsize consumed;
  GQueue received_files;
};

typedef union
{
  char bytes[CMSG_SPACE (NEWS_CHANNEL_MAX_FILES * sizeof (int))];
  struct cmsghdr header;
} Control;

NewsChannel *
news_channel_new (int fd, gboolean takes_files)
{
  NewsChannel *channel = g_new0 (NewsChannel, 1);
  channel->fd = fd;
  channel->takes_files = takes_files;
  channel->out = g_string_new (NULL);
  channel->in = g_string_new (NULL);
  return channel;
}

void
news_channel_free (NewsChannel *channel)
{
  while (channel->received_files.length > 0)
    close (news_channel_take_file (channel));
  close (channel->fd);
  g_string_free (channel->out, TRUE);
  g_string_free (channel->in, TRUE);
  g_free (channel);
}

GString *
news_channel_begin (NewsChannel *channel, guint8 kind)
{
  channel->message_start = channel->out->len;
  g_string_append_len (channel->out, (const char[HEADER_SIZE]){ kind }, HEADER_SIZE);
  return channel->out;
}

void
news_channel_end (NewsChannel *channel)
{
  guint32 size = MIN (channel->out->len - channel->message_start - HEADER_SIZE, G_MAXUINT32);
  memcpy (channel->out->str + channel->message_start + 1, &size, sizeof size);
}

void
news_channel_attach_file (NewsChannel *channel, int fd)
{
  g_assert (channel->n_attached < NEWS_CHANNEL_MAX_FILES);
  channel->attached[channel->n_attached++] = fd;
}

int
news_channel_take_file (NewsChannel *channel)
{
  if (channel->received_files.length == 0)
    return -1;
  return GPOINTER_TO_INT (g_queue_pop_head (&channel->received_files));
}

gsize
news_channel_unsent (const NewsChannel *channel)
{
  return channel->out->len - channel->sent;
}

/* Drops the first @size bytes, and the memory that one huge message left behind. */
static void
discard (GString **buffer, gsize size)
{
  g_string_erase (*buffer, 0, size);
  if (size == 0 || (*buffer)->allocated_len <= KEPT_BUFFER_SIZE)
    return;
  GString *smaller = g_string_new_len ((*buffer)->str, (*buffer)->len);
  g_string_free (*buffer, TRUE);
  *buffer = smaller;
}

/* What to make of a call that moved no bytes. DONE means that it is worth another try. */
static NewsChannelResult
await (NewsChannel *channel, gssize result, short events, int timeout)
{
  if (result == 0 || (errno != EAGAIN && errno != EINTR))
    return NEWS_CHANNEL_BROKEN;
  struct pollfd watched = { channel->fd, events };
  return poll (&watched, 1, timeout) == 0 ? NEWS_CHANNEL_TIMED_OUT : NEWS_CHANNEL_DONE;
}

static gssize
send_some (NewsChannel *channel)
{
  struct iovec data = { channel->out->str + channel->sent, news_channel_unsent (channel) };
  struct msghdr message = { .msg_iov = &data, .msg_iovlen = 1 };
  Control control = { { 0 } };
  if (channel->n_attached > 0)
    {
      gsize size = channel->n_attached * sizeof (int);
      control.header.cmsg_len = CMSG_LEN (size);
      control.header.cmsg_level = SOL_SOCKET;
      control.header.cmsg_type = SCM_RIGHTS;
      memcpy (CMSG_DATA (&control.header), channel->attached, size);
      message.msg_control = &control;
      message.msg_controllen = CMSG_SPACE (size);
    }
  gssize sent = sendmsg (channel->fd, &message, MSG_NOSIGNAL | MSG_DONTWAIT);
  if (sent > 0)
    {
      channel->sent += sent;
      channel->n_attached = 0;
    }
  return sent;
}

NewsChannelResult
news_channel_flush (NewsChannel *channel, int timeout)
{
  while (news_channel_unsent (channel) > 0)
    {
      gssize sent = send_some (channel);
      NewsChannelResult result =
          sent > 0 ? NEWS_CHANNEL_DONE : await (channel, sent, POLLOUT, timeout);
      if (result != NEWS_CHANNEL_DONE)
        return result;
    }
  discard (&channel->out, channel->sent);
  channel->sent = 0;
  return NEWS_CHANNEL_DONE;
}

static gssize
receive_some (NewsChannel *channel)
{
  gsize had = channel->in->len;
  g_string_set_size (channel->in, had + READ_SIZE);
  struct iovec data = { channel->in->str + had, READ_SIZE };
  Control control;
  struct msghdr message = { .msg_iov = &data,
                            .msg_iovlen = 1,
                            .msg_control = &control,
                            .msg_controllen = channel->takes_files ? sizeof control : 0 };
  gssize got = recvmsg (channel->fd, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
  g_string_truncate (channel->in, had + MAX (got, 0));

  struct cmsghdr *files = got > 0 ? CMSG_FIRSTHDR (&message) : NULL;
  for (gsize at = 0; files != NULL && CMSG_LEN (at) < files->cmsg_len; at += sizeof (int))
    {
      int fd;
      memcpy (&fd, CMSG_DATA (files) + at, sizeof fd);
      g_queue_push_tail (&channel->received_files, GINT_TO_POINTER (fd));
    }
  return got;
}

NewsChannelResult
news_channel_receive (NewsChannel *channel, int timeout, guint8 *kind, NewsCursor *body)
{
  for (;;)
    {
      const char *next = channel->in->str + channel->consumed;
      gsize left = channel->in->len - channel->consumed;
      guint32 size = 0;
      if (left >= HEADER_SIZE)
        memcpy (&size, next + 1, sizeof size);
      if (size > MAX_MESSAGE_SIZE)
        return NEWS_CHANNEL_BROKEN;
      if (left >= HEADER_SIZE + size)
        {
          *kind = next[0];
          *body = news_cursor (next + HEADER_SIZE, size);
          channel->consumed += HEADER_SIZE + size;
          return NEWS_CHANNEL_DONE;
        }

      discard (&channel->in, channel->consumed);
      channel->consumed = 0;
      gssize got = receive_some (channel);
      NewsChannelResult result =
          got > 0 ? NEWS_CHANNEL_DONE : await (channel, got, POLLIN, timeout);
      if (result != NEWS_CHANNEL_DONE)
        return result;
    }
}
