/* One thread owns all of the state, and the others send it events. A shipment is with a porter
 * while it is packed or unpacked, and between the two with its node's link. */

#include "ingest/pipeline/cluster/dispatcher.h"

#include "ingest/pipeline/cluster/link.h"
#include "ingest/pipeline/cluster/survey.h"

#include <unistd.h>

#define PORTERS 4
#define LULL (15 * G_TIME_SPAN_MILLISECOND)
/* No one call can wait on several nodes and on the events, so answers are polled for: the longer
 * since the last event, the more seldom. */
#define SHORTEST_POLL (5 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_POLL (50 * G_TIME_SPAN_MILLISECOND)
#define TICK (200 * G_TIME_SPAN_MILLISECOND)
#define WARNING_INTERVAL G_TIME_SPAN_MINUTE
#define LONGEST_BACK_OFF 30
#define MAX_FAULTS 4
/* Bounds the memory of the Redis nodes. The room is halved when a node proves smaller, and grows
 * again by a share of what has passed, or to the full when all is done. */
#define MAX_ROOM (128 * 1024 * 1024)
#define GROWTH_SHARE 8

struct NewsDispatcher
{
  const char *store_dir;
  const char *scratch_dir;
  GAsyncQueue *events;
  gsize started;
  GThread *thread;
  NewsSchedule *schedule;

  /* The thread's. */
  NewsStore *store;
  char *urls;       /* that these two were made from */
  GPtrArray *nodes; /* NewsRedis */
  GPtrArray *links;
  GThreadPool *porters[NEWS_N_STREAMS];
  GQueue waiting; /* NewsWork */
  guint shipments;
  guint64 carried;
  guint64 room; /* no work is taken on while so many bytes are carried */
  guint rounds;
  gint64 quiet_until;
};

/* With neither, it ends the thread. */
typedef struct
{
  NewsWork *work;
  NewsShipment *ported;
} Event;

static void
send_event (NewsDispatcher *dispatcher, Event event)
{
  g_async_queue_push (dispatcher->events, g_memdup2 (&event, sizeof event));
}

static void
warn (NewsDispatcher *dispatcher, const char *reason)
{
  if (g_get_monotonic_time () < dispatcher->quiet_until)
    return;
  dispatcher->quiet_until = g_get_monotonic_time () + WARNING_INTERVAL;
  g_printerr ("newsfs: waiting for the cluster: %s\n", reason);
}

/* The end of a work's stay. */

static void
give_back (NewsDispatcher *dispatcher, NewsWork *work)
{
  news_schedule_put_back (dispatcher->schedule, work->task);
  g_free (work->piece.label);
  g_free (work);
}

static gboolean
is_cancelled (NewsDispatcher *dispatcher, const NewsWork *work)
{
  return news_schedule_is_cancelled (dispatcher->schedule, work->task->job);
}

static void
fail_work (NewsWork *work, NewsErrorCode code, const char *reason, gboolean is_transient)
{
  news_task_fail (work->task, g_error_new_literal (NEWS_ERROR, code, reason), is_transient);
}

/* An outage is waited out. A fault that lasts fails the drop, which its owner may try again. Only
 * an input that is alone in killing its workers is to blame. */
static void
weigh_failure (NewsDispatcher *dispatcher, const NewsShipment *shipment, NewsWork *work)
{
  if (shipment->verdict == NEWS_VERDICT_POISON && shipment->works->len == 1)
    fail_work (work, NEWS_ERROR_INVALID, shipment->reason, FALSE);
  else if (shipment->verdict == NEWS_VERDICT_FAULT && ++work->faults >= MAX_FAULTS)
    fail_work (work, NEWS_ERROR_FAILED, shipment->reason, TRUE);
  else if (shipment->reason != NULL)
    warn (dispatcher, shipment->reason);
  work->piece.goes_alone |= shipment->verdict != NEWS_VERDICT_OUTAGE;
  work->not_before =
      g_get_monotonic_time () + MIN (work->failures, LONGEST_BACK_OFF) * G_TIME_SPAN_SECOND;
  work->failures++;
}

static guint64
carried_size (const NewsDispatcher *dispatcher, const NewsWork *work)
{
  return work->piece.size > NEWS_INLINE_LIMIT && news_work_is_bulky (work)
                 && news_store_uses_s3 (dispatcher->store)
             ? 0
             : work->piece.size;
}

static void
conclude (NewsDispatcher *dispatcher, NewsShipment *shipment)
{
  for (guint i = 0; i < shipment->works->len; i++)
    {
      NewsWork *work = shipment->works->pdata[i];
      dispatcher->carried -= work->carried;
      if (shipment->verdict == NEWS_VERDICT_DONE)
        dispatcher->room = MIN (dispatcher->room + work->carried / GROWTH_SHARE, MAX_ROOM);
      else
        {
          g_clear_pointer (&work->task->answer, news_answer_free);
          weigh_failure (dispatcher, shipment, work);
        }
    }
  /* The shipment lets go of its upload batch first, so that the upload batch has closed when the
   * last task is filed.
   */
  g_autoptr (GPtrArray) works = g_ptr_array_ref (shipment->works);
  news_shipment_free (shipment);
  dispatcher->shipments--;
  for (guint i = 0; i < works->len; i++)
    {
      NewsWork *work = works->pdata[i];
      if (work->task->answer != NULL || work->task->error != NULL)
        give_back (dispatcher, work);
      else
        g_queue_push_tail (&dispatcher->waiting, work);
    }
}

/* @cause is NULL for one that was withdrawn. A lack of room is an outage, unless one input makes up
 * most of what was there. */
static void
lose (NewsDispatcher *dispatcher, NewsShipment *shipment, const GError *cause)
{
  const NewsWork *first = shipment->works->pdata[0];
  gboolean is_full = g_error_matches (cause, NEWS_ERROR, NEWS_ERROR_FULL);
  gboolean is_too_large =
      is_full && shipment->works->len == 1 && first->carried > shipment->company / 2;
  if (is_full && !is_too_large)
    dispatcher->room = MIN (dispatcher->room, shipment->company / 2 + 1);
  shipment->verdict = is_too_large ? NEWS_VERDICT_FAULT : NEWS_VERDICT_OUTAGE;
  shipment->reason = cause != NULL ? g_strdup (cause->message) : NULL;
  conclude (dispatcher, shipment);
}

/* Shipments. */

static void
port (gpointer data, gpointer dispatcher)
{
  NewsShipment *shipment = data;
  (shipment->message != NULL ? news_shipment_unpack : news_shipment_pack) (shipment);
  send_event (dispatcher, (Event){ .ported = shipment });
}

static void
call_porter (NewsDispatcher *dispatcher, NewsShipment *shipment)
{
  /* Text has porters of its own, which no upload holds up. */
  g_thread_pool_push (dispatcher->porters[shipment->depot.upload_batch != NULL ? NEWS_STREAM_SLOW
                                                                               : NEWS_STREAM_QUICK],
                      shipment, NULL);
}

/* They are posted again, under new ids. */
static void
lose_all (NewsDispatcher *dispatcher, NewsNodeLink *link, const GError *cause)
{
  g_autoptr (GList) shipments = news_node_link_disown (link);
  for (const GList *each = shipments; each != NULL; each = each->next)
    lose (dispatcher, each->data, cause);
}

/* A job for which the node has no room is lost alone. */
static void
post (NewsDispatcher *dispatcher, NewsShipment *shipment)
{
  NewsNodeLink *link = dispatcher->links->pdata[shipment->node % dispatcher->links->len];
  g_autoptr (GError) error = NULL;
  if (news_node_link_post (link, shipment, &error))
    return;
  if (error->code == NEWS_ERROR_FULL)
    {
      news_node_link_withdraw (link, shipment);
      lose (dispatcher, shipment, error);
    }
  else
    lose_all (dispatcher, link, error);
}

static void
collect (NewsDispatcher *dispatcher, NewsNodeLink *link)
{
  g_autoptr (GError) error = NULL;
  for (NewsShipment *answered; (answered = news_node_link_collect (link, &error)) != NULL;)
    call_porter (dispatcher, answered);
  if (error != NULL)
    lose_all (dispatcher, link, error);
}

static gboolean
is_unwanted (NewsDispatcher *dispatcher, const NewsShipment *shipment)
{
  for (guint i = 0; i < shipment->works->len; i++)
    if (!is_cancelled (dispatcher, shipment->works->pdata[i]))
      return FALSE;
  return TRUE;
}

static void
withdraw (NewsDispatcher *dispatcher, gboolean everything)
{
  for (guint i = 0; i < dispatcher->links->len; i++)
    {
      NewsNodeLink *link = dispatcher->links->pdata[i];
      g_autoptr (GList) shipments = g_hash_table_get_values (link->owed);
      for (const GList *each = shipments; each != NULL; each = each->next)
        if (everything || is_unwanted (dispatcher, each->data))
          {
            news_node_link_withdraw (link, each->data);
            lose (dispatcher, each->data, NULL);
          }
    }
}

/* Rounds. */

static gboolean
uses_queue (const NewsDispatcher *dispatcher)
{
  return *news_settings_text (news_store_settings (dispatcher->store), "queue") != '\0';
}

/* Follows the setting `queue`, if that is set. */
static gboolean
get_ready (NewsDispatcher *dispatcher, GError **error)
{
  if (dispatcher->store == NULL
      && (dispatcher->store = news_store_open (dispatcher->store_dir, error)) == NULL)
    return FALSE;
  g_autofree char *urls =
      g_strdup (news_settings_text (news_store_settings (dispatcher->store), "queue"));
  if (g_strcmp0 (urls, dispatcher->urls) == 0)
    return TRUE;
  withdraw (dispatcher, TRUE);
  if (*urls == '\0')
    return TRUE;
  GPtrArray *nodes = news_redis_nodes (urls, error);
  if (nodes == NULL)
    return FALSE;
  g_clear_pointer (&dispatcher->nodes, g_ptr_array_unref);
  dispatcher->nodes = nodes;
  news_text_replace (&dispatcher->urls, g_steal_pointer (&urls));
  g_ptr_array_set_size (dispatcher->links, 0);
  for (guint i = 0; i < nodes->len; i++)
    g_ptr_array_add (dispatcher->links, news_node_link_new (nodes->pdata[i]));
  return TRUE;
}

static GPtrArray *
take_due_work (NewsDispatcher *dispatcher)
{
  GPtrArray *works = g_ptr_array_new ();
  gint64 now = g_get_monotonic_time ();
  const char *key = news_settings_text (news_store_settings (dispatcher->store), "queue.key");
  for (guint left = dispatcher->waiting.length; left > 0; left--)
    {
      NewsWork *work = g_queue_pop_head (&dispatcher->waiting);
      if (work->not_before > now || dispatcher->carried >= dispatcher->room)
        {
          g_queue_push_tail (&dispatcher->waiting, work);
          continue;
        }
      news_work_estimate (work, key);
      dispatcher->carried += work->carried = carried_size (dispatcher, work);
      g_ptr_array_add (works, work);
    }
  return works;
}

static void
ship (NewsDispatcher *dispatcher, const NewsSlice *slice, GBytes *terms, guint node)
{
  g_autoptr (GError) error = NULL;
  NewsShipment *shipment =
      news_shipment_new (dispatcher->store, slice, terms, dispatcher->scratch_dir, &error);
  for (guint i = 0; shipment == NULL && i < slice->pieces->len; i++)
    {
      NewsWork *work = slice->pieces->pdata[i];
      dispatcher->carried -= work->carried;
      fail_work (work, error->code, error->message, TRUE);
      give_back (dispatcher, work);
    }
  if (shipment == NULL)
    return;
  shipment->node = node;
  shipment->company = dispatcher->carried;
  shipment->queue = g_strdup_printf ("%d.%u.%u", getpid (), dispatcher->rounds, slice->queue + 1);
  dispatcher->shipments++;
  call_porter (dispatcher, shipment);
}

static gboolean
plan_round (NewsDispatcher *dispatcher, GError **error)
{
  g_auto (NewsNodesSurvey) survey = news_nodes_survey (dispatcher->nodes);
  if (json_array_size (survey.problems) > 0 && (survey.nodes_up == 0 || survey.capacity == 0))
    warn (dispatcher, json_string_value (json_array_get (survey.problems, 0)));
  else if (survey.capacity == 0)
    warn (dispatcher, "No `newsfs worker` is running");
  if (survey.nodes_up == 0)
    return TRUE;
  g_autoptr (GBytes) terms = news_shipment_terms (dispatcher->store, error);
  if (terms == NULL)
    return FALSE;

  g_autoptr (GPtrArray) works = take_due_work (dispatcher);
  guint n_queues = MAX (survey.capacity, survey.nodes_up);
  g_autoptr (GPtrArray) slices =
      news_slice (works, n_queues,
                  news_settings_is_on (news_store_settings (dispatcher->store), "queue.split"));
  g_autofree guint *nodes =
      news_place_queues (slices, n_queues, survey.loads, dispatcher->nodes->len);
  dispatcher->rounds += slices->len > 0;
  for (guint i = 0; i < slices->len; i++)
    {
      const NewsSlice *slice = slices->pdata[i];
      ship (dispatcher, slice, terms, nodes[slice->queue]);
    }
  return TRUE;
}

/* Gives back the cancelled, or with @all the rest too: failed with @error, or else to be read here.
 */
static void
clear_waiting (NewsDispatcher *dispatcher, gboolean all, const GError *error)
{
  for (guint left = dispatcher->waiting.length; left > 0; left--)
    {
      NewsWork *work = g_queue_pop_head (&dispatcher->waiting);
      if (error != NULL)
        news_task_fail (work->task, g_error_copy (error), TRUE);
      if (all || is_cancelled (dispatcher, work))
        give_back (dispatcher, work);
      else
        g_queue_push_tail (&dispatcher->waiting, work);
    }
}

static void
tick (NewsDispatcher *dispatcher)
{
  g_autoptr (GError) error = NULL;
  withdraw (dispatcher, FALSE);
  clear_waiting (dispatcher, FALSE, NULL);
  if (!get_ready (dispatcher, &error) || !uses_queue (dispatcher)
      || (dispatcher->waiting.length > 0 && !plan_round (dispatcher, &error)))
    clear_waiting (dispatcher, TRUE, error);
}

/* A round begins at a lull in the arrivals, so that it has many to balance and delays none. */
static void
serve (NewsDispatcher *dispatcher)
{
  for (gint64 latest = 0, due = 0, next_poll = 0, last_event = 0;;)
    {
      gboolean is_idle = dispatcher->waiting.length == 0 && dispatcher->shipments == 0;
      g_autofree Event *event =
          is_idle ? g_async_queue_pop (dispatcher->events)
                  : g_async_queue_timeout_pop (
                      dispatcher->events, MAX (MIN (due, next_poll) - g_get_monotonic_time (), 0));
      gint64 now = g_get_monotonic_time ();
      if (event != NULL)
        last_event = now;
      if (is_idle)
        {
          latest = now + TICK;
          dispatcher->room = MAX_ROOM;
        }
      if (event != NULL && event->work != NULL)
        {
          g_queue_push_tail (&dispatcher->waiting, event->work);
          due = MIN (now + LULL, latest);
        }
      else if (event != NULL && event->ported != NULL)
        (event->ported->order != NULL ? post : conclude) (dispatcher, event->ported);
      else if (event != NULL)
        return;

      if (now >= next_poll)
        {
          for (guint i = 0; i < dispatcher->links->len; i++)
            collect (dispatcher, dispatcher->links->pdata[i]);
          next_poll =
              g_get_monotonic_time () + CLAMP ((now - last_event) / 8, SHORTEST_POLL, LONGEST_POLL);
        }
      if (now >= due)
        {
          tick (dispatcher);
          latest = due = g_get_monotonic_time () + TICK;
        }
    }
}

static gpointer
run (gpointer data)
{
  NewsDispatcher *dispatcher = data;
  dispatcher->links = g_ptr_array_new_with_free_func ((GDestroyNotify) news_node_link_free);
  for (NewsStreamKind stream = 0; stream < NEWS_N_STREAMS; stream++)
    dispatcher->porters[stream] = g_thread_pool_new (port, dispatcher, PORTERS, TRUE, NULL);

  serve (dispatcher);

  for (NewsStreamKind stream = 0; stream < NEWS_N_STREAMS; stream++)
    g_thread_pool_free (dispatcher->porters[stream], FALSE, TRUE);
  g_ptr_array_unref (dispatcher->links);
  g_clear_pointer (&dispatcher->nodes, g_ptr_array_unref);
  g_free (dispatcher->urls);
  news_store_close (dispatcher->store);
  return NULL;
}

NewsDispatcher *
news_dispatcher_new (const char *store_dir, const char *scratch_dir)
{
  NewsDispatcher *dispatcher = g_new (NewsDispatcher, 1);
  *dispatcher = (NewsDispatcher){ store_dir, scratch_dir, g_async_queue_new () };
  return dispatcher;
}

void
news_dispatcher_free (NewsDispatcher *dispatcher)
{
  if (dispatcher->thread != NULL)
    {
      send_event (dispatcher, (Event){ NULL });
      g_thread_join (dispatcher->thread);
    }
  g_async_queue_unref (dispatcher->events);
  g_free (dispatcher);
}

gboolean
news_dispatcher_take (NewsDispatcher *dispatcher, NewsSchedule *schedule, NewsLane lane,
                      NewsTask *task)
{
  gboolean is_large = task->size > NEWS_INLINE_LIMIT;
  NewsKind kind = task->record != NULL || task->input.first_line > 0
                      ? NEWS_KIND_TEXT
                      : news_kind_of_name (task->input.name);
  /* A large archive or file of rows is cut up here, and its parts are sent. The reader also tells
   * sound and video whose name does not, and they come again in their own lane. */
  if (kind == NEWS_KIND_UNKNOWN && is_large && lane != NEWS_LANE_MEDIA)
    return FALSE;
  if (kind == NEWS_KIND_UNKNOWN && is_large)
    kind = NEWS_KIND_VIDEO;
  if (news_kind_is_slow (kind) && is_large && task->depth == 0 && lane != NEWS_LANE_MEDIA)
    {
      news_schedule_move_to_media (schedule, task);
      return TRUE;
    }

  if (g_once_init_enter (&dispatcher->started))
    {
      dispatcher->schedule = schedule;
      dispatcher->thread = g_thread_new ("dispatcher", run, dispatcher);
      g_once_init_leave (&dispatcher->started, 1);
    }
  NewsWork *work = g_new (NewsWork, 1);
  *work = (NewsWork){ .task = task, .kind = kind };
  send_event (dispatcher, (Event){ work });
  return TRUE;
}
