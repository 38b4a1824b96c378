/* The pipeline's shared state: which task runs next, and which output is filed next.
 *
 * A job is a tree of tasks: its input, and the slices and members that readers defer. A task's
 * outputs queue in order, a child standing in its own place among them, and the filing thread takes
 * them depth first. Two limits bound memory: a task waits while its queue is full, and only the
 * task that filing waits for may start while its lane holds too much. A waiting task gives up its
 * core, but only to tasks that come before its end, so the number of processes is bounded too. */
#pragma once

#include "ingest/pipeline/task.h"

typedef struct NewsSchedule NewsSchedule;

/* Starts a thread that calls news_schedule_take() until that fails. Called with the lock held. */
typedef void (*NewsStartRunner) (NewsSchedule *schedule, NewsLane lane, gpointer data);

NewsSchedule *news_schedule_new (NewsStartRunner start_runner, gpointer data);
void news_schedule_free (NewsSchedule *schedule);

/* For those who submit. */
void news_schedule_add (NewsSchedule *schedule, NewsJob *job, NewsLane number, gboolean is_awaited);
gboolean news_schedule_has_room (NewsSchedule *schedule, NewsLane lane);
void news_schedule_warm_up (NewsSchedule *schedule);
void news_schedule_drain (NewsSchedule *schedule);

/* Cancels every job, and returns when they and the runners have ended. */
void news_schedule_stop (NewsSchedule *schedule);
gboolean news_schedule_is_cancelled (NewsSchedule *schedule, const NewsJob *job);
GError *news_cancellation (void);

/* For runners. Each task taken is ended, put back or moved, in order; then the core is released.
 * Taking fails when the runner is not needed any more; it cleans up and then retires. */
gboolean news_schedule_take (NewsSchedule *schedule, NewsLane number, GPtrArray *tasks);
void news_schedule_push (NewsSchedule *schedule, NewsTask *task, NewsOutput *output);
void news_schedule_end_task (NewsSchedule *schedule, NewsTask *task);
void news_schedule_put_back (NewsSchedule *schedule, NewsTask *task);
void news_schedule_move_to_media (NewsSchedule *schedule, NewsTask *task);
void news_schedule_release (NewsSchedule *schedule, NewsLane lane);
void news_schedule_retire (NewsSchedule *schedule);

/* For the filing thread: waits for a batch of outputs, or fails once stopped. */
gboolean news_schedule_collect (NewsSchedule *schedule, GPtrArray *outputs);
void news_schedule_jobs_done (NewsSchedule *schedule, guint count);
