/* Threads for background work, and their locks. */
#pragma once

#include <glib.h>
#include <signal.h>

/* Holds the GMutex @owner->lock until the scope ends. */
#define NEWS_LOCKED(owner)                                                                         \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(owner)->lock)

/* In microseconds. */
static inline GTimeSpan
news_thread_cpu_time (void)
{
  struct timespec used;
  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &used);
  return used.tv_sec * G_USEC_PER_SEC + used.tv_nsec / 1000;
}

/* g_thread_new() with all signals blocked, so that those which end the process interrupt the thread
 * that serves. Its own threads and children inherit that. */
static inline GThread *
news_thread_new_unsignalled (const char *name, GThreadFunc func, gpointer data)
{
  sigset_t all, before;
  sigfillset (&all);
  pthread_sigmask (SIG_BLOCK, &all, &before);
  GThread *thread = g_thread_new (name, func, data);
  pthread_sigmask (SIG_SETMASK, &before, NULL);
  return thread;
}

/* Tells one background thread to end, or to wake. Start with zeroes. */
typedef struct
{
  GMutex lock;
  GCond changed;
  gint is_set; /* may also be read atomically, without the lock */
  gboolean is_woken;
} NewsStop;

void news_stop_set (NewsStop *stop);
void news_stop_wake (NewsStop *stop);

/* Both sleep for @time, and return FALSE at once when @stop is set. The second also ends at a wake,
 * even one that came before it. */
gboolean news_stop_sleep (NewsStop *stop, GTimeSpan time);
gboolean news_stop_await_wake (NewsStop *stop, GTimeSpan time);

/* An unsignalled thread that only calls one function, and sleeps for as long as that returns. */
typedef struct NewsTicker NewsTicker;
typedef GTimeSpan (*NewsTickFunc) (gpointer data);

/* The first call comes after @delay. */
NewsTicker *news_ticker_start (const char *name, GTimeSpan delay, NewsTickFunc tick, gpointer data);

/* Ends the present sleep, or else the next. */
void news_ticker_wake (NewsTicker *ticker);

/* Waits for a call in progress, and frees the ticker. */
void news_ticker_stop (NewsTicker *ticker);
