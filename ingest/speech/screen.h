/* From what a speech server says to the text of an item. */
#pragma once

#include "base/json.h"
#include "ingest/speech/passages.h"

/* Appends to @segments the words of the server's @answer for @passage, tidy and without those that
 * it has made up. */
void news_speech_screen (const json_t *answer, const NewsSpeechPassage *passage, GArray *segments);

/* Returns: (transfer full): a whole recording's @segments, ready for news_cues_append(). */
NewsRecord *news_speech_compose (const GArray *segments, const char *model);
