/* The pipeline, the same for every way in: read, normalise and analyse in confined processes on
 * every core, then filter, compare and index in batches on one thread.
 *
 * Within a lane, stories are filed in the order of their submission, so results are repeatable.
 * Lanes do not wait for each other, and sound and video leave theirs to be filed when ready.
 * Memory is bounded whatever the size or number of the inputs. Thread-safe. */
#pragma once

#include "ingest/filer.h"
#include "ingest/read/reader.h"

typedef struct NewsPipeline NewsPipeline;

typedef enum
{
  NEWS_PIPELINE_FILE,
  NEWS_PIPELINE_PREPARE,  /* stages stories for a caller that files them itself */
  NEWS_PIPELINE_DESCRIBE, /* makes no renditions and writes nothing in the store */
} NewsPipelineMode;

typedef enum
{
  NEWS_LANE_MAIN,
  NEWS_LANE_LARGE,
  NEWS_LANE_HUGE,
  NEWS_LANE_MEDIA, /* unordered, at the lowest priority */
  NEWS_N_LANES,
} NewsLane;

/* A bad row, entry or member of an input whose other parts are filed. */
typedef struct
{
  char *name;
  gint64 line; /* or 0 */
  char *reason;
  GBytes *raw;
} NewsRefusal;

typedef struct
{
  guint64 filed[NEWS_N_FILED];
  guint64 joined; /* sidecars and subtitles that became part of other items */
  guint64 refused;
  GError *error;         /* why it stopped short; whole records before that point are filed */
  gboolean is_transient; /* the error is not the input's fault, so try again later */
} NewsResult;

/* All run on the filing thread, after the commit, and must not call news_pipeline_submit() or
 * news_pipeline_finish(). Any may be NULL. Arguments are borrowed. */
typedef struct
{
  /* @receipt is NULL unless the record was filed. To keep its staged files, steal its `parts`. */
  void (*record) (gpointer data, NewsRecord *record, const NewsReceipt *receipt);
  void (*refusal) (gpointer data, const NewsRefusal *refusal);
  void (*done) (gpointer data, const NewsResult *result); /* exactly once, and last */
} NewsCallbacks;

/* Borrowed for the call, except as noted. */
typedef struct
{
  /* One of these three. */
  const char *path; /* opened when its turn comes, and never changed */
  GBytes *bytes;
  NewsRecord
      *record; /* taken; made elsewhere, so only analysed. It is staged if it has an original */

  guint64 size;       /* of @path, roughly, to make up batches */
  const char *name;   /* as the user knows it: "day/wire.zip" */
  const char *folder; /* what @name is relative to; files there with one stem belong together */
  const char *format; /* these five as in NewsInput */
  const char *charset;
  const char *url;
  gboolean accept_incomplete;
  NewsSplitting splitting;
  const char *group; /* records with the same one share an event */
  NewsFiling filing;
  NewsLane lane;

  const NewsCallbacks *callbacks; /* these three must last until `done` */
  gpointer data;
  const int *cancelled; /* nullable; set it atomically to abandon what is not yet filed */
} NewsSubmission;

/* Processes start when there is work and end when idle. For DESCRIBE, the store gives only its
 * settings and @store_dir may be NULL. */
NewsPipeline *news_pipeline_new (const char *store_dir, NewsPipelineMode mode, GError **error);

/* Abandons what is not yet filed; each such submission ends with a transient error. */
void news_pipeline_free (NewsPipeline *pipeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsPipeline, news_pipeline_free)

/* Waits while the lane is full. */
void news_pipeline_submit (NewsPipeline *pipeline, const NewsSubmission *submission);
gboolean news_pipeline_has_room (NewsPipeline *pipeline, NewsLane lane);

/* The lane in which an input of this size delays no much smaller one. */
NewsLane news_lane_for_size (guint64 size);

/* Starts a process now, for work that is about to come. */
void news_pipeline_warm_up (NewsPipeline *pipeline);

/* Returns when every submission so far is done. */
void news_pipeline_finish (NewsPipeline *pipeline);

/* Reads one input to its end, in a pipeline that does not file. @is_transient is nullable.
 * Of the submission's callbacks, only `refusal` is called.
 * Returns: (transfer full): its NewsRecords, or those before an error. Freeing the array discards
 * their staged files. */
GPtrArray *news_pipeline_read (NewsPipeline *pipeline, NewsSubmission submission,
                               gboolean *is_transient, GError **error);
