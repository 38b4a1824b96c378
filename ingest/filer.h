/* The last steps of the pipeline, the same for every way in: filter, compare, index.
 * A batch is one transaction. One thread uses a filer, with a store handle of its own. */
#pragma once

#include "base/record.h"
#include "db/store.h"

typedef struct NewsFiler NewsFiler;

typedef enum
{
  NEWS_FILED_NEW,
  NEWS_FILED_COPY,
  NEWS_FILED_REVISION, /* a copy that replaced the text shown */
  NEWS_FILED_UNCHANGED,
  NEWS_FILED_RESTORED,
  NEWS_FILED_QUARANTINED,
  NEWS_FILED_WITHDRAWN,
  NEWS_N_FILED,
} NewsFiled;

/* See catalogue/drops.h. What a feed or a watched folder brings is in no drop. */
typedef struct
{
  gint64 began;    /* Unix time in microseconds, or 0 for none */
  const char *way; /* static */
} NewsDrop;

typedef struct
{
  gboolean
      restores; /* a person dropped it, so it comes back from the trash; not so a poll or load */
  gint64 event; /* the event that it must join, or 0 */
  gboolean is_current; /* its source says so now, even if it said the same once before */
  NewsDrop drop;
} NewsFiling;

typedef struct
{
  NewsFiled outcome;
  gint64 item;
  gint64 version;
} NewsReceipt;

NewsFiler *news_filer_new (NewsStore *store);
void news_filer_free (NewsFiler *filer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsFiler, news_filer_free)

/* Reads the aliases and filter rules that the settings name, as each batch does. */
gboolean news_filer_prepare (NewsFiler *filer, GError **error);

/* Analyses a record that has not come through the pipeline. The filer must be prepared. */
void news_filer_analyse (NewsFiler *filer, NewsRecord *record);

/* Takes the write lock. After any failure the batch is lost, and must be finished as failed. */
gboolean news_filer_begin (NewsFiler *filer, GError **error);

/* Commits if @succeeded, else rolls back. Returns whether it committed. */
gboolean news_filer_finish (NewsFiler *filer, gboolean succeeded, GError **error);

/* Files an analysed record that news_blobs_stage() has staged. Records that share a key in their
 * `groups`, or state the same `event`, share an event. */
gboolean news_filer_file (NewsFiler *filer, NewsRecord *record, const NewsFiling *filing,
                          NewsReceipt *receipt, GError **error);

/* Puts @record in the place of a version's record and derives its item again, after a sidecar or
 * subtitles have added to it, or for `reindex`. It analyses the record itself. */
gboolean news_filer_refile (NewsFiler *filer, gint64 version, NewsRecord *record, GError **error);
