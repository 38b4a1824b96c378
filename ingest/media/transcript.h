/* Subtitles as a body: one line for each cue, in order of time, and where each line starts. */
#pragma once

#include "base/record.h"

typedef struct NewsTranscript NewsTranscript;

NewsTranscript *news_transcript_new (void);
void news_transcript_free (NewsTranscript *transcript);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsTranscript, news_transcript_free)

/* @text is UTF-8 with the markup of SRT, WebVTT or ASS. */
void news_transcript_add (NewsTranscript *transcript, guint32 millisecond, const char *text);

/* Sets the body and cues. They count from the millisecond @origin. With no words it returns FALSE
 * and leaves the story alone. */
gboolean news_transcript_give (NewsTranscript *transcript, guint32 origin, NewsRecord *record);
