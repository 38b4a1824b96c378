#include "ingest/pipeline/cluster/survey.h"

/* `wanted_processes` would clear the backlog in this time. */
#define TARGET_MILLISECONDS 60000
#define MAX_ENTRIES "100000"
#define LISTED 50

typedef struct
{
  json_t *slices;
  json_t *queues; /* these two by name */
  json_t *workers;
  json_int_t jobs, running, records, milliseconds;
} Tally;

/* The node's clock, so that those of the machines need not agree. Gives 0 for a failure. */
static gint64
time_at (NewsRedis *node, GError **error)
{
  g_autoptr (redisReply) reply = news_redis_call (node, error, "TIME");
  return news_reply_number (news_reply_at (reply, 0));
}

/* A script, so that a worker which may run none learns it before it takes a job. A full node lets
 * a script write once it has deleted. */
static const char report_script[] = "redis.call('HDEL', KEYS[1], ARGV[1])\n"
                                    "return redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])";

gboolean
news_report_worker (NewsRedis *node, const char *name, const NewsWorkerReport *report,
                    guint seconds, GError **error)
{
  gint64 now = time_at (node, error);
  g_autoptr (json_t) value =
      json_pack ("{si si si sI sI}", "processes", report->processes, "busy", report->busy,
                 "capacity", report->capacity, "jobs_done", (json_int_t) report->jobs_done, "until",
                 (json_int_t) now + seconds);
  g_autofree char *text = news_json_line (value);
  return now != 0
         && news_redis_run (node, error, "EVAL %s 1 " NEWS_KEY_WORKERS " %s %s", report_script,
                            name, text)
                >= 0;
}

static void
add_to (json_t *object, const char *key, json_int_t amount)
{
  json_object_set_new (object, key, json_integer (news_json_get_number (object, key) + amount));
}

static gboolean
tally_workers (NewsRedis *node, Tally *tally, GError **error)
{
  gint64 now = time_at (node, error);
  g_autoptr (redisReply) reply =
      now != 0 ? news_redis_call (node, error, "HGETALL " NEWS_KEY_WORKERS) : NULL;
  for (gsize i = 0; i + 1 < news_reply_length (reply); i += 2)
    {
      const char *name = news_reply_text (news_reply_at (reply, i)) ?: "";
      g_autoptr (json_t) said =
          json_loads (news_reply_text (news_reply_at (reply, i + 1)) ?: "", 0, NULL);
      if (news_json_get_number (said, "until") < now)
        {
          news_redis_run (node, NULL, "HDEL " NEWS_KEY_WORKERS " %s", name);
          continue;
        }
      json_t *worker = json_pack ("{so}", "name", news_json_text (name));
      json_object_del (said, "until");
      json_object_update_missing (worker, said);
      json_object_set_new (tally->workers, name, worker);
    }
  return reply != NULL;
}

/* @machine is the one that is at it, or NULL. */
static void
tally_slice (NewsRedis *node, const redisReply *entry, const char *machine, Tally *tally)
{
  json_int_t records = g_ascii_strtoll (news_entry_field (entry, "records"), NULL, 10);
  json_int_t cost = g_ascii_strtoll (news_entry_field (entry, "milliseconds"), NULL, 10);
  const char *name = news_entry_field (entry, "queue");
  tally->jobs++;
  tally->running += machine != NULL;
  tally->records += records;
  tally->milliseconds += cost;

  if (json_object_get (tally->queues, name) == NULL)
    json_object_set_new (tally->queues, name,
                         json_pack ("{so so}", "name", news_json_text (name), "node",
                                    news_json_text (news_redis_name (node))));
  json_t *queue = json_object_get (tally->queues, name);
  add_to (queue, "slices", 1);
  add_to (queue, "records", records);
  add_to (queue, "cost_ms", cost);

  if (machine != NULL || json_array_size (tally->slices) < LISTED)
    json_array_append_new (tally->slices,
                           json_pack ("{so so sI sI so}", "key",
                                      news_json_text (news_entry_field (entry, "label")), "queue",
                                      news_json_text (name), "records", records, "cost_ms", cost,
                                      "running_on", news_json_text (machine)));
}

/* The entries of a dispatcher that has gone stay until a worker comes, and are no work. */
static gboolean
is_wanted (NewsRedis *node, const redisReply *entry, GHashTable *verdicts)
{
  const char *from = news_entry_field (entry, "from");
  if (!g_hash_table_contains (verdicts, from))
    g_hash_table_insert (verdicts, (gpointer) from,
                         news_redis_run (node, NULL, "EXISTS " NEWS_KEY_ORDERS, from) > 0 ? node
                                                                                          : NULL);
  return g_hash_table_lookup (verdicts, from) != NULL;
}

static gboolean
tally_stream (NewsRedis *node, const char *key, Tally *tally, GError **error)
{
  g_autoptr (redisReply) taken =
      news_redis_call (node, error, "XPENDING %s " NEWS_GROUP " - + " MAX_ENTRIES, key);
  g_autoptr (redisReply) entries =
      taken != NULL ? news_redis_call (node, error, "XRANGE %s - + COUNT " MAX_ENTRIES, key) : NULL;
  g_autoptr (GHashTable) machines = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) verdicts = g_hash_table_new (g_str_hash, g_str_equal);
  for (gsize i = 0; i < news_reply_length (taken); i++)
    g_hash_table_insert (
        machines, (gpointer) (news_reply_text (news_reply_at (news_reply_at (taken, i), 0)) ?: ""),
        (gpointer) news_reply_text (news_reply_at (news_reply_at (taken, i), 1)));
  for (gsize i = 0; i < news_reply_length (entries); i++)
    {
      const redisReply *entry = news_reply_at (entries, i);
      const char *id = news_reply_text (news_reply_at (entry, 0)) ?: "";
      if (is_wanted (node, entry, verdicts))
        tally_slice (node, entry, g_hash_table_lookup (machines, id), tally);
    }
  return entries != NULL;
}

/* Returns: (transfer full): the node's row. */
static json_t *
tally_node (NewsRedis *node, Tally *tally, NewsNodesSurvey *survey, double *load)
{
  Tally before = *tally;
  g_autoptr (GError) error = NULL;
  gboolean is_up = tally_workers (node, tally, &error);
  for (NewsStreamKind stream = 0; is_up && stream < NEWS_N_STREAMS; stream++)
    is_up = tally_stream (node, news_stream_key (stream), tally, &error);
  if (error != NULL)
    json_array_append_new (survey->problems, news_json_text (error->message));
  survey->nodes_up += is_up;
  json_int_t cost = tally->milliseconds - before.milliseconds;
  *load = is_up ? cost / 1000.0 : -1;
  return json_pack ("{so sb sI sI}", "name", news_json_text (news_redis_name (node)), "up", is_up,
                    "slices", tally->jobs - before.jobs, "cost_ms", cost);
}

/* Takes @object. */
static json_t *
values_of (json_t *object)
{
  json_t *values = json_array ();
  for (void *at = json_object_iter (object); at != NULL; at = json_object_iter_next (object, at))
    json_array_append (values, json_object_iter_value (at));
  json_decref (object);
  return values;
}

NewsNodesSurvey
news_nodes_survey (const GPtrArray *nodes)
{
  NewsNodesSurvey survey = { g_new (double, nodes->len), .problems = json_array () };
  Tally tally = { json_array (), json_object (), json_object () };
  json_t *rows = json_array ();
  for (guint i = 0; i < nodes->len; i++)
    json_array_append_new (rows, tally_node (nodes->pdata[i], &tally, &survey, &survey.loads[i]));

  json_t *workers = values_of (tally.workers);
  for (gsize i = 0; i < json_array_size (workers); i++)
    survey.capacity +=
        CLAMP (news_json_get_number (json_array_get (workers, i), "capacity"), 0, G_MAXUINT16);
  if (tally.jobs > 0 && survey.capacity == 0)
    json_array_append_new (survey.problems,
                           json_string ("Work is waiting, and no `newsfs worker` is running"));

  json_int_t wanted =
      MIN ((tally.milliseconds + TARGET_MILLISECONDS - 1) / TARGET_MILLISECONDS, tally.jobs);
  survey.report = json_pack (
      "{sI sI sI sI si sI so so so so}", "backlog_jobs", tally.jobs, "backlog_records",
      tally.records, "backlog_seconds", (tally.milliseconds + 999) / 1000, "running_jobs",
      tally.running, "capacity", survey.capacity, "wanted_processes", wanted, "nodes", rows,
      "workers", workers, "queues", values_of (tally.queues), "slices", tally.slices);
  return survey;
}

void
news_nodes_survey_clear (NewsNodesSurvey *survey)
{
  g_free (survey->loads);
  json_decref (survey->report);
  json_decref (survey->problems);
}
