/* The pipeline's shared state: which task runs next, and which output is filed next.
 *
 * A job is a tree of tasks: its input, and the slices and members that readers defer. A task's
 * outputs queue in order, a child standing in its own place among them, and the filing thread takes
 * them depth first. Two limits bound memory: a task waits while its queue is full, and only the
 * task that filing waits for may start while its lane holds too much. A waiting task gives up its
 * core, but only to tasks that come before its end, so the number of processes is bounded too. */
#pragma once

#include "ingest/pipeline/members.h"
#include "ingest/pipeline/pipeline.h"
#include "ingest/read/reader.h"

#define NEWS_MAX_TASK_DEPTH 12

typedef struct NewsSchedule NewsSchedule;
typedef struct NewsTask NewsTask;

typedef struct
{
  char *folder;
  char *group;
  NewsFiling filing;
  gint64 dropped; /* Unix time */
  const NewsCallbacks *callbacks;
  gpointer data;
  const int *cancelled;
  int failed;        /* atomic: a transient error makes the rest pointless */
  NewsResult result; /* the filing thread's */

  /* Under the schedule's lock. */
  NewsTask *root;
  NewsLane lane;
  GList link;
  char *stem; /* while it counts among the jobs that a sidecar may wait for */
} NewsJob;

struct NewsTask
{
  NewsJob *job;

  /* Its runner's, and the filing thread's once it has ended. */
  NewsInput input; /* owns its texts, and has bytes unless there is a path or a story */
  char *path;
  gboolean owns_path;
  NewsStory *story;
  guint64 size;
  guint64 n_replies; /* outputs received, over all attempts */
  NewsMembers *members;
  gboolean runs_alone; /* it was in a process that died */
  GError *error;
  gboolean is_transient;

  /* Under the schedule's lock. */
  guint depth;
  guint64 order[NEWS_MAX_TASK_DEPTH];
  GQueue outputs;
  guint64 n_outputs;
  gsize queued; /* their weight */
  gboolean ended;
};

typedef enum
{
  NEWS_OUTPUT_STORY,
  NEWS_OUTPUT_REFUSAL,
  NEWS_OUTPUT_CHILD,
  NEWS_OUTPUT_END, /* of a task: the job's, or one that failed */
} NewsOutputKind;

typedef struct
{
  NewsOutputKind kind;
  NewsJob *job;
  gsize weight; /* roughly its memory */
  NewsStory *story;
  gboolean is_whole_file; /* the story is no row or entry */
  NewsReceipt receipt;
  gboolean joined; /* it became part of other items, and has no receipt */
  NewsRefusal refusal;
  NewsTask *task;
  GList link;
} NewsOutput;

NewsTask *news_task_new (NewsJob *job);
void news_task_free (NewsTask *task);
NewsOutput *news_output_new (NewsOutputKind kind, NewsJob *job, gsize weight);
void news_output_drop_story (NewsOutput *output);
void news_output_free (NewsOutput *output);

/* Starts a thread that calls news_schedule_take() until that fails. Called with the lock held. */
typedef void (*NewsStartRunner) (NewsSchedule *schedule, NewsLane lane, gpointer data);

NewsSchedule *news_schedule_new (NewsStartRunner start_runner, gpointer data);
void news_schedule_free (NewsSchedule *schedule);

/* For those who submit. */
void news_schedule_add (NewsSchedule *schedule, NewsJob *job, NewsLane lane);
gboolean news_schedule_has_room (NewsSchedule *schedule, NewsLane lane);
void news_schedule_warm_up (NewsSchedule *schedule);
void news_schedule_drain (NewsSchedule *schedule);

/* Cancels every job, and returns when they and the runners have ended. */
void news_schedule_stop (NewsSchedule *schedule);
gboolean news_schedule_is_cancelled (NewsSchedule *schedule, const NewsJob *job);
GError *news_cancellation (void);

/* For runners. Each task taken is ended, put back or moved, in order; then the core is released.
 * Taking fails when the runner is not needed any more; it cleans up and then retires. */
gboolean news_schedule_take (NewsSchedule *schedule, NewsLane lane, GPtrArray *tasks);
void news_schedule_push (NewsSchedule *schedule, NewsTask *task, NewsOutput *output);
void news_schedule_end_task (NewsSchedule *schedule, NewsTask *task);
void news_schedule_put_back (NewsSchedule *schedule, NewsTask *task);
void news_schedule_move_to_media (NewsSchedule *schedule, NewsTask *task);
void news_schedule_release (NewsSchedule *schedule, NewsLane lane);
void news_schedule_retire (NewsSchedule *schedule);

/* For the filing thread: waits for a batch of outputs, or fails once stopped. */
gboolean news_schedule_collect (NewsSchedule *schedule, GPtrArray *batch);
void news_schedule_jobs_done (NewsSchedule *schedule, guint count);
