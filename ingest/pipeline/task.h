/* What moves through the pipeline: a job for each submission, its tasks, and their outputs. */
#pragma once

#include "ingest/pipeline/pipeline.h"
#include "ingest/worker/protocol.h"

#define NEWS_MAX_TASK_DEPTH 12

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
  NewsRecord *record;
  guint64 size;
  NewsRecord *shared; /* nullable; has staged the original that its latest stories share */
  guint64 n_replies;  /* outputs received, over all attempts */
  GHashTable *pages;  /* nullable; the saved pages among an archive's members */
  GQueue held;        /* outputs, of members whose page may yet come */
  gsize held_weight;
  struct NewsAnswer *answer; /* nullable; from a cluster's worker */
  gboolean runs_alone;       /* it was in a process that died */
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
  NEWS_OUTPUT_RECORD,
  NEWS_OUTPUT_REFUSAL,
  NEWS_OUTPUT_CHILD,
  NEWS_OUTPUT_END, /* of a task: the job's, or one that failed */
} NewsOutputKind;

typedef struct
{
  NewsOutputKind kind;
  NewsJob *job;
  gsize weight; /* roughly its memory */
  NewsRecord *record;
  gboolean is_whole_file; /* the story is no row or entry */
  NewsReceipt receipt;
  gboolean joined; /* it became part of other items, and has no receipt */
  NewsRefusal refusal;
  NewsTask *task;
  GList link;
} NewsOutput;

NewsTask *news_task_new (NewsJob *job);
void news_task_free (NewsTask *task);

/* Takes @shared (nullable), and discards what the one before had staged. */
void news_task_set_shared (NewsTask *task, NewsRecord *shared);

/* The request that asks a reader to do it, and all of its body but a READ's flags and input. */
NewsRequest news_task_request (const NewsTask *task);
void news_task_put_request (const NewsTask *task, GString *out);

/* Takes @error, unless the task has one already. Returns FALSE. */
gboolean news_task_fail (NewsTask *task, GError *error, gboolean is_transient);

NewsOutput *news_output_new (NewsOutputKind kind, NewsJob *job, gsize weight);
void news_output_drop_record (NewsOutput *output);
void news_output_free (NewsOutput *output);
