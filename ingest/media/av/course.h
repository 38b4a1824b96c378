/* The course of a clip's brightness from start to end, for its fingerprint. Every frame counts for
 * as long as it is on show, so the frame rate makes little difference. Times are milliseconds. */
#pragma once

#include "base/media-fingerprint.h"
#include "ingest/media/av/libav.h"

typedef struct NewsCourse NewsCourse;

/* Free it with g_free(). */
NewsCourse *news_course_new (gint64 length);

/* @frame has 8-bit brightness in its first plane, and follows the one before without a gap. */
void news_course_add (NewsCourse *course, const AVFrame *frame, gint64 until);

/* @fingerprint then borrows from @course. */
void news_course_describe (const NewsCourse *course, NewsMediaFingerprint *fingerprint);
