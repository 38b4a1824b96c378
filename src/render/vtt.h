/* transcript.vtt: the cues of a record as WebVTT. */
#pragma once

#include "base/record.h"

/* Returns: (transfer full): the file, or NULL if @record has no cues. */
char *news_record_vtt (const NewsRecord *record);
