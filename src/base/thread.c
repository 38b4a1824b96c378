#include "base/thread.h"

struct NewsTicker
{
  GTimeSpan pause;
  NewsTickFunc tick;
  gpointer data;
  GThread *thread;

  GMutex lock; /* for the rest */
  GCond changed;
  gboolean is_woken;
  gboolean is_stopping;
};

/* Returns FALSE if the ticker is to stop. */
static gboolean
rest (NewsTicker *ticker)
{
  NEWS_LOCKED (ticker);
  gint64 until = g_get_monotonic_time () + ticker->pause;
  while (!ticker->is_woken && !ticker->is_stopping
         && g_cond_wait_until (&ticker->changed, &ticker->lock, until))
    continue;
  ticker->is_woken = FALSE;
  return !ticker->is_stopping;
}

static gpointer
run (gpointer data)
{
  NewsTicker *ticker = data;
  while (rest (ticker))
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

static void
raise_flag (NewsTicker *ticker, gboolean *flag)
{
  NEWS_LOCKED (ticker);
  *flag = TRUE;
  g_cond_signal (&ticker->changed);
}

void
news_ticker_wake (NewsTicker *ticker)
{
  raise_flag (ticker, &ticker->is_woken);
}

void
news_ticker_stop (NewsTicker *ticker)
{
  raise_flag (ticker, &ticker->is_stopping);
  g_thread_join (ticker->thread);
  g_free (ticker);
}
