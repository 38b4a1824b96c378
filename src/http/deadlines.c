#include "http/deadlines.h"

#include "base/thread.h"

#include <stdatomic.h>
#include <sys/socket.h>

#define MICROSECONDS_FOR_A_BYTE 1000
#define NEVER G_MAXINT64

struct NewsDeadlines
{
  gint64 patience;
  gboolean is_encrypted;
  NewsTicker *ticker;
  GMutex lock; /* for the rest */
  GQueue all;
};

struct NewsDeadline
{
  GList link;
  NewsDeadlines *owner;
  int fd;
  _Atomic gint64 due;
  _Atomic NewsAwaited awaited;
};

static void
cut_off (NewsDeadline *deadline)
{
  static const char answer[] = "HTTP/1.1 408 Request Timeout\r\nConnection: close\r\n"
                               "Content-Type: application/json\r\nContent-Length: 40\r\n\r\n"
                               "{\"error\": \"The request came too slowly\"}";
  if (deadline->awaited == NEWS_AWAIT_REST && !deadline->owner->is_encrypted)
    send (deadline->fd, answer, sizeof answer - 1, MSG_DONTWAIT | MSG_NOSIGNAL);
  shutdown (deadline->fd, SHUT_RDWR);
  deadline->due = NEVER;
}

static GTimeSpan
cut_off_late (gpointer data)
{
  NewsDeadlines *deadlines = data;
  NEWS_LOCKED (deadlines);
  gint64 now = g_get_monotonic_time ();
  for (GList *link = deadlines->all.head; link != NULL; link = link->next)
    if (((NewsDeadline *) link->data)->due < now)
      cut_off (link->data);
  return G_TIME_SPAN_SECOND;
}

NewsDeadlines *
news_deadlines_new (guint seconds, gboolean is_encrypted)
{
  NewsDeadlines *deadlines = g_new0 (NewsDeadlines, 1);
  deadlines->patience = seconds * G_TIME_SPAN_SECOND;
  deadlines->is_encrypted = is_encrypted;
  deadlines->ticker = news_ticker_start ("deadlines", 0, cut_off_late, deadlines);
  return deadlines;
}

void
news_deadlines_free (NewsDeadlines *deadlines)
{
  news_ticker_stop (deadlines->ticker);
  g_free (deadlines);
}

NewsDeadline *
news_deadline_add (NewsDeadlines *deadlines, int fd)
{
  NewsDeadline *deadline = g_new (NewsDeadline, 1);
  *deadline = (NewsDeadline){ { deadline }, deadlines, fd };
  news_deadline_await (deadline, NEWS_AWAIT_REQUEST);
  NEWS_LOCKED (deadlines);
  g_queue_push_tail_link (&deadlines->all, &deadline->link);
  return deadline;
}

void
news_deadline_remove (NewsDeadline *deadline)
{
  NEWS_LOCKED (deadline->owner);
  g_queue_unlink (&deadline->owner->all, &deadline->link);
  g_free (deadline);
}

void
news_deadline_await (NewsDeadline *deadline, NewsAwaited awaited)
{
  deadline->awaited = awaited;
  deadline->due =
      awaited == NEWS_AWAIT_NOTHING ? NEVER : g_get_monotonic_time () + deadline->owner->patience;
}

void
news_deadline_note_bytes (NewsDeadline *deadline, gsize size)
{
  gint64 latest = g_get_monotonic_time () + deadline->owner->patience;
  gint64 due = deadline->due;
  if (due != NEVER)
    deadline->due = MIN (due + (gint64) size * MICROSECONDS_FOR_A_BYTE, latest);
}

guint
news_deadlines_count (NewsDeadlines *deadlines)
{
  NEWS_LOCKED (deadlines);
  return deadlines->all.length;
}
