/* Subtitles as a body: one line for each cue, in order of time, and where each line starts. */
#pragma once

#include "base/record.h"

GArray *news_transcript_new (void);

/* @text is UTF-8 with the markup of SRT, WebVTT or ASS. */
void news_transcript_add (GArray *transcript, guint32 millisecond, const char *text);

/* Sets the body and cues. They count from the millisecond @origin. With no words it returns FALSE
 * and leaves the story alone. */
gboolean news_transcript_give (GArray *transcript, guint32 origin, NewsRecord *record);
