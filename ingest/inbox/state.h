/* What the parts of a running inbox share: the front's calls (inbox.c), the thread that takes
 * settled files and sees them off (thread.c), and the one that answers other processes
 * (control.c).
 */
#pragma once

#include "base/thread.h"
#include "ingest/inbox.h"
#include "ingest/inbox/control.h"
#include "ingest/inbox/ledger.h"
#include "ingest/pipeline/pipeline.h"

struct NewsInbox
{
  char *store_dir;
  char *rejected_dir;
  int lock_fd;
  NewsInboxLeft left;
  gpointer data;
  GThread *thread;

  /* The inbox thread's. */
  NewsPipeline *pipeline; /* NULL until it is needed and the store can be written */
  NewsControl *control;
  GHashTable *saved_pages; /* filed lately, whose "_files" folders may follow */
  GQueue lingering;        /* finished work whose files are not yet to leave */

  GMutex lock; /* for the rest. A file leaves only while it is held */
  GCond wake;
  NewsLedger ledger;
  GQueue finished;     /* work that the pipeline has done */
  gint64 burst;        /* when the present burst of files began, or 0 */
  gint64 burst_due;    /* when the last of them settled, by the monotonic clock */
  gboolean is_idle;    /* the inbox thread sleeps, with nothing settling */
  gboolean is_awaited; /* someone has asked whether it is busy, so nothing should linger */
  gboolean is_stopping;
  gint is_wanted; /* atomic: a mount has asked for the inbox */
};

/* For both, @data is the NewsInbox. */
gpointer news_inbox_run_thread (gpointer data);

json_t *news_inbox_answer (const json_t *request, gpointer data);
