/* Cues tie places in a body to moments in a recording.
 *
 * Each cue's words run to the next cue. One that has no words marks where those before it end. */
#pragma once

#include "base/record.h"

/* Borrowed from @cues, which may be NULL. */
const NewsCue *news_cues_view (GBytes *cues, gsize *count);

/* Returns: (transfer full): the words of one cue on one line, or NULL if it has none. */
char *news_cue_words (const NewsRecord *record, gsize index);

/* Adds the body and cues of subtitles or a machine's transcript below the record's own body. A
 * machine's transcript gives way to either. */
void news_cues_append (NewsRecord *record, const NewsRecord *spoken);

/* Moves the record's cues, which were those of @old_body, to the same words in its present body.
 * They are dropped if that is another text altogether. */
void news_cues_follow_edit (NewsRecord *record, const char *old_body);

/* Who made its cues: "machine" or "subtitles". NULL if it has none. */
const char *news_cues_maker (const NewsRecord *record);

/* The bytes of the body that stand before the first cue. */
gsize news_cues_caption_size (const NewsRecord *record);

/* Puts @caption in place of those bytes, in a record that has cues. */
void news_cues_set_caption (NewsRecord *record, const char *caption);
