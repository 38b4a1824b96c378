#include "base/thread.h"

void
news_stop_set (NewsStop *stop)
{
  NEWS_LOCKED (stop);
  g_atomic_int_set (&stop->is_set, TRUE);
  g_cond_signal (&stop->changed);
}

void
news_stop_wake (NewsStop *stop)
{
  NEWS_LOCKED (stop);
  stop->is_woken = TRUE;
  g_cond_signal (&stop->changed);
}

static gboolean
rest (NewsStop *stop, GTimeSpan time, gboolean heeds_wake)
{
  NEWS_LOCKED (stop);
  gint64 until = g_get_monotonic_time () + time;
  while (!stop->is_set && !(heeds_wake && stop->is_woken)
         && g_cond_wait_until (&stop->changed, &stop->lock, until))
    continue;
  stop->is_woken &= !heeds_wake;
  return !stop->is_set;
}

gboolean
news_stop_sleep (NewsStop *stop, GTimeSpan time)
{
  return rest (stop, time, FALSE);
}

gboolean
news_stop_await_wake (NewsStop *stop, GTimeSpan time)
{
  return rest (stop, time, TRUE);
}

struct NewsTicker
{
  GTimeSpan pause;
  NewsTickFunc tick;
  gpointer data;
  GThread *thread;
  NewsStop stop;
};

static gpointer
run (gpointer data)
{
  NewsTicker *ticker = data;
  while (news_stop_await_wake (&ticker->stop, ticker->pause))
    ticker->pause = ticker->tick (ticker->data);
  return NULL;
}

NewsTicker *
news_ticker_start (const char *name, GTimeSpan delay, NewsTickFunc tick, gpointer data)
{
  NewsTicker *ticker = g_memdup2 (&(NewsTicker){ delay, tick, data }, sizeof (NewsTicker));
  ticker->thread = news_thread_new_unsignalled (name, run, ticker);
  return ticker;
}

void
news_ticker_wake (NewsTicker *ticker)
{
  news_stop_wake (&ticker->stop);
}

void
news_ticker_stop (NewsTicker *ticker)
{
  news_stop_set (&ticker->stop);
  g_thread_join (ticker->thread);
  g_free (ticker);
}
