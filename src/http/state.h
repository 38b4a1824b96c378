/* What the parts of the server share. */
#pragma once

#include "catalogue/watch.h"
#include "http/cache.h"
#include "http/clips.h"
#include "http/cursors.h"
#include "http/deadlines.h"
#include "http/server.h"
#include "http/throttle.h"
#include "http/upload-dispatcher.h"

typedef enum
{
  NEWS_POOL_READ,
  NEWS_POOL_WRITE,    /* may wait for the write lock */
  NEWS_POOL_PASSWORD, /* each takes 64 MiB */
  NEWS_POOL_BULK,     /* digests, reports and the status */
  NEWS_POOL_CLIP,
  NEWS_N_POOLS,
  NEWS_POOL_NONE, /* answered at once, with no store */
} NewsPool;

#define NEWS_N_STATUS_CLASSES 6

struct NewsServer
{
  char *store_dir;
  char *url;
  char *certificate; /* the text of the PEM files */
  char *key;
  gboolean stays_read_only;
  gint is_read_only; /* atomic */
  gboolean is_behind_proxy;
  json_t *(*status) (NewsStore *store);

  struct MHD_Daemon *daemon;
  GRWLock pause_lock; /* held for reading while a request has a handle on the store */
  gboolean stands_by; /* under pause_lock */
  GAsyncQueue *idle_stores;
  NewsWatch *watch;
  NewsCache *logins;
  NewsCache *contents;
  GHashTable *reader_files; /* paths to NewsContent; never changes */
  NewsClips *clips;
  NewsUploadDispatcher *upload_dispatcher;
  NewsDeadlines *deadlines;
  NewsThrottle *throttle;
  NewsCursors *cursors;

  GRWLock pools_lock;
  GThreadPool *pools[NEWS_N_POOLS]; /* NULL while it stops */

  GMutex setup_lock;
  char *setup_code; /* NULL once there is an admin */

  gsize answers[NEWS_N_STATUS_CLASSES]; /* atomic; by the first digit of their status */
  gsize answer_microseconds;            /* atomic */
};

/* Drops all that was worked out from the store. */
void news_server_forget (NewsServer *server);
