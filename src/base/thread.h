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

/* Such a thread that does nothing but call one function, and sleep for as long as that returns. */
typedef struct NewsTicker NewsTicker;
typedef GTimeSpan (*NewsTickFunc) (gpointer data);

/* The first call comes after @delay. */
NewsTicker *news_ticker_start (const char *name, GTimeSpan delay, NewsTickFunc tick, gpointer data);

/* Ends the present sleep, or else the next. */
void news_ticker_wake (NewsTicker *ticker);

/* Waits for a call in progress, and frees the ticker. */
void news_ticker_stop (NewsTicker *ticker);
