#include "cli/services.h"

#include "base/thread.h"
#include "cli/command.h"
#include "cli/sweeper.h"
#include "deliver/round.h"
#include "ingest/sources/poller.h"
#include "ingest/speech/transcriber.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/file.h>
#include <unistd.h>

#define TRIM_INTERVAL (5 * G_TIME_SPAN_SECOND)

static const struct
{
  const char *name; /* for messages */
  /* Starts threads of its own and returns its state, or NULL with @error set. */
  gpointer (*start) (const char *store_dir, GError **error);
  GDestroyNotify stop;
} table[] = {
  { "deliveries", news_deliveries_start, news_deliveries_stop },
  { "the polling of feeds and folders", news_sources_start, news_sources_stop },
  { "the sweeping of S3", news_sweeper_start, news_sweeper_stop },
  { "transcription", news_speech_start, news_speech_stop },
};

struct NewsServices
{
  char *store_dir;
  NewsTicker *ticker;
  int lock;
  gboolean has_turn;
  gpointer states[G_N_ELEMENTS (table)];
};

/* Takes the turn once it is free. It also trims the heap: glibc keeps the freed pages that lie
 * between used ones, so a daemon would stay as large as all its busiest moments together. */
static GTimeSpan
tick (gpointer data)
{
  NewsServices *services = data;
  if (!services->has_turn && (services->has_turn = flock (services->lock, LOCK_EX | LOCK_NB) == 0))
    for (gsize i = 0; i < G_N_ELEMENTS (table); i++)
      {
        g_autoptr (GError) error = NULL;
        services->states[i] = table[i].start (services->store_dir, &error);
        if (services->states[i] == NULL)
          news_warn ("Cannot start %s: %s", table[i].name, error->message);
      }
  malloc_trim (0);
  return services->has_turn ? TRIM_INTERVAL : G_TIME_SPAN_SECOND;
}

NewsServices *
news_services_start (const char *store_dir)
{
  g_autofree char *path = g_build_filename (store_dir, "services.lock", NULL);
  int lock = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (lock < 0)
    {
      news_warn ("No background work is done: cannot open %s", path);
      return NULL;
    }
  NewsServices *services = g_new (NewsServices, 1);
  *services = (NewsServices){ g_strdup (store_dir), .lock = lock };
  services->ticker = news_ticker_start ("services", 0, tick, services);
  return services;
}

void
news_services_stop (NewsServices *services)
{
  news_ticker_stop (services->ticker);
  for (gsize i = G_N_ELEMENTS (table); i-- > 0;)
    g_clear_pointer (&services->states[i], table[i].stop);
  close (services->lock);
  g_free (services->store_dir);
  g_free (services);
}
