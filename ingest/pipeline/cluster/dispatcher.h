/* The catalogue node's side of the queue: has workers do a pipeline's reading.
 *
 * Runners hand it tasks. It slices what has gathered, posts the slices, and puts each task back in
 * the schedule with its answer. Until then the task is in memory and its input where it was
 * dropped, so Redis holds nothing that cannot be posted again; and an answer counts once, since
 * only the first for a job's id is taken. With no node or no worker, tasks wait. */
#pragma once

#include "ingest/pipeline/schedule.h"

typedef struct NewsDispatcher NewsDispatcher;

/* Starts nothing until it is given a task. The texts are borrowed. */
NewsDispatcher *news_dispatcher_new (const char *store_dir, const char *scratch_dir);

/* After the schedule has stopped. */
void news_dispatcher_free (NewsDispatcher *dispatcher);

/* For a runner of @lane, when the setting `queue` is set. Returns whether the task is off its
 * hands. */
gboolean news_dispatcher_take (NewsDispatcher *dispatcher, NewsSchedule *schedule, NewsLane lane,
                               NewsTask *task);
