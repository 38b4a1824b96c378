/* Works through the speech queue, one passage at a time.
 *
 * Each passage's words are committed as they come, so a crash loses at most one. The last step
 * files the whole transcript as subtitles are filed. Several processes may work on one store, each
 * on another recording. */
#pragma once

#include "base/thread.h"
#include "catalogue/speech-queue.h"

typedef struct NewsTranscriber NewsTranscriber;

/* Both outlast it. Setting the atomic @cancelled ends a step within a second. */
NewsTranscriber *news_transcriber_new (NewsStore *store, const gint *cancelled, GError **error);
void news_transcriber_free (NewsTranscriber *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsTranscriber, news_transcriber_free)

typedef enum
{
  NEWS_SPEECH_ADVANCED,
  NEWS_SPEECH_TRANSCRIBED,
  NEWS_SPEECH_WORDLESS, /* done, and no speech was heard */
  NEWS_SPEECH_GONE,     /* no longer pending */
  NEWS_SPEECH_TAKEN,    /* another process is at it */
  NEWS_SPEECH_FAILED,   /* perhaps by this recording's fault, so others may go first */
  NEWS_SPEECH_STALLED,  /* the server or the store would fail any recording now */
} NewsSpeechStep;

/* Hears the next passage of @job, and brings that up to date. The last two results set @error, and
 * note it in the queue. */
NewsSpeechStep news_transcriber_step (NewsTranscriber *self, NewsSpeechJob *job, GError **error);

/* Lets go of the recording in hand, before a time of doing nothing. */
void news_transcriber_rest (NewsTranscriber *self);

/* The seconds to wait after so many @failures in a row. */
gint64 news_transcriber_pause (const NewsTranscriber *self, guint failures);

/* The background service, as a row of cli/services.c. */
gboolean news_speech_run (NewsStore *store, NewsStop *stop, GError **error);
