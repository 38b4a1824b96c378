/* A worker: takes jobs from every node, and keeps as many reader processes as they need.
 *
 * It takes a job only when it can start it, so a slow machine holds up nothing. One process beyond
 * the capacity is kept for text while the others convert sound and video. */
#pragma once

#include <glib.h>

typedef struct
{
  GPtrArray *nodes;   /* NewsRedis */
  guint capacity;     /* processes */
  guint idle_seconds; /* after which one ends */
  guint lease_seconds;
  const char *scratch_dir;
  const gint *stopping; /* atomic; its jobs are then released at once */
} NewsWorkerPoolPlan;

/* Returns when it is stopped. Tells on stderr of nodes that come and go, and of failed jobs. */
void news_worker_pool_run (const NewsWorkerPoolPlan *plan);
