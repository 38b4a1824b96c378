/* What the Redis nodes hold now: slices, queues and workers. Costs O(slices). */
#pragma once

#include "base/json.h"
#include "ingest/pipeline/cluster/redis.h"

typedef struct
{
  double *loads; /* for each node, the estimated seconds of its jobs; -1 if it is down */
  guint nodes_up;
  guint capacity; /* the processes that the workers may run */
  json_t *report; /* as `status` shows it */
  json_t *problems;
} NewsNodesSurvey;

/* @nodes are NewsRedis. */
NewsNodesSurvey news_nodes_survey (const GPtrArray *nodes);
void news_nodes_survey_clear (NewsNodesSurvey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsNodesSurvey, news_nodes_survey_clear)

/* A worker counts for @seconds after it says this. */
typedef struct
{
  guint processes;
  guint busy;
  guint capacity;
  guint64 jobs_done;
} NewsWorkerReport;

gboolean news_report_worker (NewsRedis *node, const char *name, const NewsWorkerReport *report,
                             guint seconds, GError **error);
