#include "cli/services.h"

#include "base/thread.h"
#include "cli/command.h"
#include "cli/sweeper.h"
#include "deliver/round.h"
#include "ingest/sources/folder-watch.h"
#include "ingest/sources/poller.h"
#include "ingest/speech/transcriber.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/file.h>
#include <unistd.h>

#define TRIM_INTERVAL (5 * G_TIME_SPAN_SECOND)

typedef struct
{
  const char *name; /* for messages */
  /* Runs until it is stopped, with a thread and a handle of its own. Fails only at its start. */
  gboolean (*run) (NewsStore *store, NewsStop *stop, GError **error);

  const char *store_dir;
  GThread *thread;
  NewsStop stop;
} Service;

static const Service table[] = {
  { "deliveries", news_deliveries_run },
  { "the polling of feeds", news_feeds_follow },
  { "the watching of folders", news_folders_watch },
  { "the sweeping of S3", news_sweeper_run },
  { "transcription", news_speech_run },
};

struct NewsServices
{
  char *store_dir;
  NewsTicker *ticker;
  int lock;
  gboolean has_turn;
  Service each[G_N_ELEMENTS (table)];
};

static gpointer
run_service (gpointer data)
{
  Service *service = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (NewsStore) store = news_store_open (service->store_dir, &error);
  if (store == NULL || !service->run (store, &service->stop, &error))
    news_warn ("Cannot start %s: %s", service->name, error->message);
  return NULL;
}

/* Takes the turn once it is free. It also trims the heap: glibc keeps the freed pages that lie
 * between used ones, so a daemon would stay as large as all its busiest moments together. */
static GTimeSpan
tick (gpointer data)
{
  NewsServices *services = data;
  if (!services->has_turn && (services->has_turn = flock (services->lock, LOCK_EX | LOCK_NB) == 0))
    for (gsize i = 0; i < G_N_ELEMENTS (table); i++)
      {
        Service *service = &services->each[i];
        *service = (Service){ table[i].name, table[i].run, services->store_dir };
        service->thread = g_thread_new ("service", run_service, service);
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
  for (gsize i = 0; i < G_N_ELEMENTS (table); i++)
    news_stop_set (&services->each[i].stop);
  for (gsize i = 0; i < G_N_ELEMENTS (table); i++)
    g_clear_pointer (&services->each[i].thread, g_thread_join);
  close (services->lock);
  g_free (services->store_dir);
  g_free (services);
}
