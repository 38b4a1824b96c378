/* A worker's side of one job: from its entry in a stream to its answer. */
#pragma once

#include "ingest/pipeline/cluster/redis.h"
#include "ingest/pipeline/conversation.h"

/* A job that so many workers have taken and not answered is not tried again. */
#define NEWS_MAX_DELIVERIES 3

typedef struct
{
  guint node;
  NewsStreamKind stream;
  char *entry; /* its id in the stream */
  char *from;  /* the dispatcher's link */
  char *id;
  gint64 deliveries; /* with this one */
  gint abandoned;    /* atomic */
} NewsWorkerJob;

void news_worker_job_free (NewsWorkerJob *job);

/* The next new job, or NULL. */
NewsWorkerJob *news_job_take (NewsRedis *node, NewsStreamKind stream);

/* A job whose worker has been silent for @lease seconds; or NULL. */
NewsWorkerJob *news_job_claim (NewsRedis *node, NewsStreamKind stream, guint lease);

/* Keeps others from claiming it, and abandons it if it is no longer wanted. */
void news_job_renew (NewsWorkerJob *job, NewsRedis *node);

/* Lets another claim it at once, and does not count this delivery. */
void news_job_release (const NewsWorkerJob *job, NewsRedis *node);

/* Does it and answers, unless it is abandoned. An error has been passed on if that was possible. */
gboolean news_job_do (NewsWorkerJob *job, NewsRedis *node, NewsConversation *conversation,
                      GError **error);
