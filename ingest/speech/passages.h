/* A recording's sound, cut into the passages that may hold speech.
 *
 * A passage is one unbroken stretch of at most half a minute, which is what a Whisper model hears
 * at once. It ends in a pause. Silence and steady noise between passages are never sent, as a model
 * would spend time on them and invent words. Memory does not grow with the recording. */
#pragma once

#include "catalogue/speech-queue.h"

#define NEWS_SPEECH_RATE 16000

typedef struct
{
  gint64 start; /* milliseconds */
  gint64 end;
  const gint16 *samples; /* borrowed until the next passage */
  gsize count;           /* 0 at the end of the recording */
} NewsSpeechPassage;

typedef struct NewsPassages NewsPassages;

/* From where @job has been heard. @cancelled is atomic, and must outlast the result. */
NewsPassages *news_passages_open (NewsStore *store, const NewsSpeechJob *job, const gint *cancelled,
                                  GError **error);
void news_passages_close (NewsPassages *self);

gboolean news_passages_next (NewsPassages *self, NewsSpeechPassage *passage, GError **error);
