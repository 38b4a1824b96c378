#include "fuse/notifier.h"

#define PATIENCE (3 * G_TIME_SPAN_SECOND)

typedef struct
{
  fuse_ino_t ino;
  off_t content_from; /* -1 keeps it all */
  char name[];        /* of an entry in it, or empty for the inode itself */
} Notice;

struct NewsNotifier
{
  GRWLock sending;
  struct fuse_session *session; /* under sending; NULL once stopped */

  GThread *thread;
  GMutex lock;
  GCond has_work;
  GCond has_sent;
  GQueue notices; /* the rest under lock */
  guint64 queued;
  guint64 sent;
  gboolean is_stopping;
};

/* The kernel answers ENOENT for what it does not know, which is as good as done. */
static void
send_notice (NewsNotifier *notifier, fuse_ino_t ino, const char *name, off_t content_from)
{
  g_rw_lock_reader_lock (&notifier->sending);
  if (notifier->session != NULL && *name != '\0')
    fuse_lowlevel_notify_inval_entry (notifier->session, ino, name, strlen (name));
  else if (notifier->session != NULL)
    fuse_lowlevel_notify_inval_inode (notifier->session, ino, content_from, 0);
  g_rw_lock_reader_unlock (&notifier->sending);
}

static gpointer
run (gpointer data)
{
  NewsNotifier *notifier = data;
  g_mutex_lock (&notifier->lock);
  while (!notifier->is_stopping)
    {
      g_autofree Notice *notice = g_queue_pop_head (&notifier->notices);
      if (notice == NULL)
        {
          g_cond_wait (&notifier->has_work, &notifier->lock);
          continue;
        }
      g_mutex_unlock (&notifier->lock);
      send_notice (notifier, notice->ino, notice->name, notice->content_from);
      g_mutex_lock (&notifier->lock);
      if (++notifier->sent % 1024 == 0 || notifier->notices.length == 0)
        g_cond_broadcast (&notifier->has_sent);
    }
  g_mutex_unlock (&notifier->lock);
  return NULL;
}

NewsNotifier *
news_notifier_new (struct fuse_session *session)
{
  NewsNotifier *notifier = g_new0 (NewsNotifier, 1);
  notifier->session = session;
  g_rw_lock_init (&notifier->sending);
  notifier->thread = g_thread_new ("notifier", run, notifier);
  return notifier;
}

void
news_notifier_stop (NewsNotifier *notifier)
{
  if (notifier->thread == NULL)
    return;
  g_mutex_lock (&notifier->lock);
  notifier->is_stopping = TRUE;
  g_cond_broadcast (&notifier->has_work);
  g_cond_broadcast (&notifier->has_sent);
  g_mutex_unlock (&notifier->lock);
  g_thread_join (g_steal_pointer (&notifier->thread));

  g_rw_lock_writer_lock (&notifier->sending);
  notifier->session = NULL;
  g_rw_lock_writer_unlock (&notifier->sending);
}

void
news_notifier_free (NewsNotifier *notifier)
{
  news_notifier_stop (notifier);
  g_queue_clear_full (&notifier->notices, g_free);
  g_rw_lock_clear (&notifier->sending);
  g_free (notifier);
}

void
news_notifier_drop_attributes (NewsNotifier *notifier, fuse_ino_t ino)
{
  send_notice (notifier, ino, "", -1);
}

void
news_notifier_drop_inode (NewsNotifier *notifier, fuse_ino_t ino)
{
  send_notice (notifier, ino, "", 0);
}

static void
queue (NewsNotifier *notifier, fuse_ino_t ino, const char *name, off_t content_from)
{
  gsize size = strlen (name) + 1;
  Notice *notice = g_malloc (sizeof *notice + size);
  notice->ino = ino;
  notice->content_from = content_from;
  memcpy (notice->name, name, size);

  g_mutex_lock (&notifier->lock);
  g_queue_push_tail (&notifier->notices, notice);
  notifier->queued++;
  if (notifier->notices.length == 1)
    g_cond_signal (&notifier->has_work);
  g_mutex_unlock (&notifier->lock);
}

void
news_notifier_queue_entry (NewsNotifier *notifier, fuse_ino_t parent, const char *name)
{
  queue (notifier, parent, name, 0);
}

void
news_notifier_queue_inode (NewsNotifier *notifier, fuse_ino_t ino, gboolean with_content)
{
  queue (notifier, ino, "", with_content ? 0 : -1);
}

void
news_notifier_flush (NewsNotifier *notifier)
{
  gint64 deadline = g_get_monotonic_time () + PATIENCE;
  g_mutex_lock (&notifier->lock);
  guint64 goal = notifier->queued;
  while (notifier->sent < goal && !notifier->is_stopping)
    if (!g_cond_wait_until (&notifier->has_sent, &notifier->lock, deadline))
      break;
  g_mutex_unlock (&notifier->lock);
}
