/* A runner: a thread that keeps one reader process busy with a lane's tasks.
 *
 * A process that dies or falls silent is replaced. Its answers are buffered, so the culprit is not
 * known: each task that it had runs again alone, and one that then fails is blamed.
 * With a queue, it hands tasks to the dispatcher, and takes in their answers when they come back.
 */
#pragma once

#include "ingest/pipeline/cluster/dispatcher.h"

typedef struct
{
  char *store_dir; /* nullable */
  char *scratch_dir;
  NewsPipelineMode mode;
  NewsDispatcher *dispatcher; /* NULL for DESCRIBE */
} NewsSite;

/* A NewsStartRunner. @site is a NewsSite that outlasts the schedule. */
void news_runner_start (NewsSchedule *schedule, NewsLane lane, gpointer site);
