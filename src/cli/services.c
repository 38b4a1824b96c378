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

static const NewsService table[] = {
  { "deliveries", news_deliveries_start, news_deliveries_stop },
  { "the polling of feeds and folders", news_sources_start, news_sources_stop },
  { "the sweeping of S3", news_sweeper_start, news_sweeper_stop },
  { "transcription", news_speech_start, news_speech_stop },
  { NULL },
};

struct NewsServices
{
  char *store_dir;
  GThread *thread;
  GAsyncQueue *stop;
};

/* Returns FALSE when told to stop. glibc keeps the freed pages that lie between used ones, so a
 * daemon would stay as large as all its busiest moments together. */
static gboolean
rest (NewsServices *services, GTimeSpan time)
{
  malloc_trim (0);
  return g_async_queue_timeout_pop (services->stop, time) == NULL;
}

static void
run_until_stopped (NewsServices *services)
{
  gpointer states[G_N_ELEMENTS (table)] = { NULL };
  for (gsize i = 0; table[i].name != NULL; i++)
    {
      g_autoptr (GError) error = NULL;
      states[i] = table[i].start (services->store_dir, &error);
      if (states[i] == NULL)
        news_warn ("Cannot start %s: %s", table[i].name, error->message);
    }
  while (rest (services, TRIM_INTERVAL))
    continue;
  for (gsize i = G_N_ELEMENTS (table); i-- > 0;)
    if (states[i] != NULL)
      table[i].stop (states[i]);
}

static gpointer
stand_by (gpointer data)
{
  NewsServices *services = data;
  g_autofree char *path = g_build_filename (services->store_dir, "services.lock", NULL);
  int lock = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (lock < 0)
    {
      news_warn ("No background work is done: cannot open %s", path);
      return NULL;
    }
  gboolean has_turn;
  while (!(has_turn = flock (lock, LOCK_EX | LOCK_NB) == 0) && rest (services, G_USEC_PER_SEC))
    continue;
  if (has_turn)
    run_until_stopped (services);
  close (lock);
  return NULL;
}

NewsServices *
news_services_start (const char *store_dir)
{
  NewsServices *services = g_new (NewsServices, 1);
  services->store_dir = g_strdup (store_dir);
  services->stop = g_async_queue_new ();
  services->thread = news_thread_new_unsignalled ("services", stand_by, services);
  return services;
}

void
news_services_stop (NewsServices *services)
{
  g_async_queue_push (services->stop, services);
  g_thread_join (services->thread);
  g_async_queue_unref (services->stop);
  g_free (services->store_dir);
  g_free (services);
}
