#include "ingest/pipeline/cluster/job.h"

#include "ingest/pipeline/cluster/order.h"

/* Consumers are never removed from a group, so they are named by machine and not by process. */
#define CONSUMER g_get_host_name ()
#define YEAR_IN_MILLISECONDS "31536000000"

/* Whoever removes the order is the one whose answer counts. */
static const char answer_script[] =
    "redis.call('XACK', KEYS[1], '" NEWS_GROUP "', ARGV[1])\n"
    "redis.call('XDEL', KEYS[1], ARGV[1])\n"
    "if redis.call('HDEL', KEYS[2], ARGV[2]) == 0 then return 0 end\n"
    "redis.call('RPUSH', KEYS[3], ARGV[3])\n"
    "redis.call('EXPIRE', KEYS[3], " NEWS_KEY_LIFE ")\n"
    "return 1";

void
news_worker_job_free (NewsWorkerJob *job)
{
  g_free (job->entry);
  g_free (job->from);
  g_free (job->id);
  g_free (job);
}

static NewsWorkerJob *
job_of_entry (const redisReply *entry, NewsStreamKind stream, gint64 deliveries)
{
  const char *id = news_reply_text (news_reply_at (entry, 0));
  if (id == NULL)
    return NULL;
  NewsWorkerJob *job = g_new (NewsWorkerJob, 1);
  *job = (NewsWorkerJob){ .stream = stream,
                          .entry = g_strdup (id),
                          .from = g_strdup (news_entry_field (entry, "from")),
                          .id = g_strdup (news_entry_field (entry, "job")),
                          .deliveries = deliveries };
  return job;
}

NewsWorkerJob *
news_job_take (NewsRedis *node, NewsStreamKind stream)
{
  g_autoptr (redisReply) reply =
      news_redis_call (node, NULL, "XREADGROUP GROUP " NEWS_GROUP " %s COUNT 1 STREAMS %s >",
                       CONSUMER, news_stream_key (stream));
  return job_of_entry (news_reply_at (news_reply_at (news_reply_at (reply, 0), 1), 0), stream, 1);
}

/* XAUTOCLAIM would not tell how often the entry has been delivered. */
NewsWorkerJob *
news_job_claim (NewsRedis *node, NewsStreamKind stream, guint lease)
{
  const char *key = news_stream_key (stream);
  g_autoptr (redisReply) stale =
      news_redis_call (node, NULL, "XPENDING %s " NEWS_GROUP " IDLE %u - + 1", key, lease * 1000);
  const redisReply *found = news_reply_at (stale, 0);
  const char *id = news_reply_text (news_reply_at (found, 0));
  if (id == NULL)
    return NULL;
  g_autoptr (redisReply) claimed = news_redis_call (node, NULL, "XCLAIM %s " NEWS_GROUP " %s %u %s",
                                                    key, CONSUMER, lease * 1000, id);
  return job_of_entry (news_reply_at (claimed, 0), stream,
                       news_reply_number (news_reply_at (found, 3)) + 1);
}

void
news_job_renew (NewsWorkerJob *job, NewsRedis *node)
{
  /* With JUSTID it is not counted as a delivery. */
  news_redis_run (node, NULL, "XCLAIM %s " NEWS_GROUP " %s 0 %s JUSTID",
                  news_stream_key (job->stream), CONSUMER, job->entry);
  if (news_redis_run (node, NULL, "HEXISTS " NEWS_KEY_ORDERS " %s", job->from, job->id) == 0)
    g_atomic_int_set (&job->abandoned, TRUE);
}

void
news_job_release (const NewsWorkerJob *job, NewsRedis *node)
{
  news_redis_run (
      node, NULL,
      "XCLAIM %s " NEWS_GROUP " %s 0 %s IDLE " YEAR_IN_MILLISECONDS " RETRYCOUNT %lld JUSTID",
      news_stream_key (job->stream), CONSUMER, job->entry, (long long) job->deliveries - 1);
}

/* Gives 1 if it counts, 0 if not, and -1 if that is not known. */
static gint64
send_answer (const NewsWorkerJob *job, NewsRedis *node, const GString *answer, GError **error)
{
  return news_redis_run (node, error,
                         "EVAL %s 3 %s " NEWS_KEY_ORDERS " " NEWS_KEY_ANSWERS " %s %s %b",
                         answer_script, news_stream_key (job->stream), job->from, job->from,
                         job->entry, job->id, answer->str, answer->len);
}

static GString *
begin_answer (const NewsWorkerJob *job, NewsVerdict verdict, const char *reason)
{
  GString *answer = g_string_new (NULL);
  news_put_text (answer, job->id);
  news_put_number (answer, verdict);
  news_put_text (answer, reason);
  return answer;
}

static gboolean
refuse (const NewsWorkerJob *job, NewsRedis *node, NewsVerdict verdict, const char *reason,
        GError **error)
{
  g_autoptr (GString) answer = begin_answer (job, verdict, reason);
  return send_answer (job, node, answer, error) >= 0;
}

static gboolean
is_abandoned (gpointer job)
{
  return g_atomic_int_get (&((NewsWorkerJob *) job)->abandoned);
}

static gboolean
fill_order (NewsWorkerJob *job, NewsRedis *node, NewsWorkOrder *order, GError **error)
{
  g_autoptr (GString) answer = begin_answer (job, NEWS_VERDICT_DONE, NULL);
  g_autoptr (GError) failure = NULL;
  gboolean is_filled = news_order_fill (order, answer, &failure);
  /* What was uploaded may be removed only if the answer is sure not to count. */
  gint64 counts = is_filled && news_redis_run (node, error, "PING") >= 0
                      ? send_answer (job, node, answer, error)
                      : 0;
  if (counts == 0)
    news_order_undo (order);
  if (is_filled)
    return error == NULL || *error == NULL;
  if (is_abandoned (job))
    {
      news_job_release (job, node);
      return TRUE;
    }
  g_prefix_error (&failure, "The worker on %s: ", CONSUMER);
  refuse (job, node, news_verdict_of (failure), failure->message, NULL);
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

gboolean
news_job_do (NewsWorkerJob *job, NewsRedis *node, NewsConversation *conversation, GError **error)
{
  g_autoptr (redisReply) reply =
      news_redis_call (node, error, "HGET " NEWS_KEY_ORDERS " %s", job->from, job->id);
  if (reply == NULL)
    return FALSE;
  if (news_reply_text (reply) == NULL)
    return refuse (job, node, NEWS_VERDICT_FAULT, "The order is gone", error);
  if (job->deliveries > NEWS_MAX_DELIVERIES)
    return refuse (job, node, NEWS_VERDICT_POISON,
                   "Each of the " G_STRINGIFY (
                       NEWS_MAX_DELIVERIES) " workers that took this file died or "
                                            "fell silent; it may need more memory than they have",
                   error);

  conversation->is_abandoned = is_abandoned;
  conversation->data = job;
  g_autoptr (GBytes) message = g_bytes_new_static (reply->str, reply->len);
  g_auto (NewsWorkOrder) order = { message, conversation };
  return fill_order (job, node, &order, error);
}
