/* The versions that have sound but neither subtitles nor a transcript, and how far each is heard.
 *
 * Writing a version keeps its place here up to date, whether or not a speech server is set. Only a
 * version that a visible item shows is pending; the others wait until it does. */
#pragma once

#include "base/record.h"
#include "db/set.h"
#include "db/store.h"

/* Words, and the milliseconds between which they are said. */
typedef struct
{
  gint64 start;
  gint64 end;
  char *language; /* its code, or NULL */
  char *text;
} NewsSpeechSegment;

/* Returns: (transfer full): an empty array of NewsSpeechSegment, which owns their texts. */
GArray *news_speech_segments_new (void);

typedef struct
{
  gint64 item;
  gint64 version;
  NewsType type;
  gint64 length; /* milliseconds */
  gint64 heard;
  guint failures;
  gint64 retry_at; /* Unix time */
} NewsSpeechJob;

/* Queues or takes out a version that is being written as @record. */
void news_speech_queue_follow (NewsStore *store, gint64 version, const NewsRecord *record);

/* Has those of @items that a machine has transcribed heard anew. Each keeps its text until then. */
gboolean news_speech_queue_again (NewsStore *store, const NewsSet *items, GError **error);

/* Returns: (transfer full): the pending NewsSpeechJobs, the newest first, but last of all those
 * that keep failing. */
GArray *news_speech_pending (NewsStore *store);

/* Brings @job up to date by its version. FALSE if that is no longer pending. */
gboolean news_speech_job_reload (NewsStore *store, NewsSpeechJob *job);

/* The highest version in the queue, which grows with each arrival. */
gint64 news_speech_queue_last (NewsStore *store);

/* Adds what was heard up to the millisecond @heard. */
void news_speech_job_advance (NewsStore *store, gint64 version, gint64 heard,
                              const GArray *segments);

/* Returns: (transfer full): all that was heard. */
GArray *news_speech_job_segments (NewsStore *store, gint64 version);

/* Takes it out of the queue, with its segments. */
void news_speech_job_end (NewsStore *store, gint64 version);

/* Notes why it got no further. With a @retry_at, that counts against the job. Needs no transaction.
 */
void news_speech_job_fail (NewsStore *store, gint64 version, const char *reason, gint64 retry_at);

/* Returns: (transfer full): at most @limit sentences on why pending jobs got no further. */
GPtrArray *news_speech_failures (NewsStore *store, guint limit);
