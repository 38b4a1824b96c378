/* Finding the text that a recording reads out, as radio reads agency copy.
 *
 * Likeness rests on a story's rarest words, and those are the very names that a model mishears.
 * Runs of plain words come through, so these are looked up in the word index. */
#pragma once

#include "base/record.h"
#include "db/store.h"

/* The text item that holds a good share of the phrases in @transcript, or 0. If @day is not 0, a
 * text of another week is passed over. */
gint64 news_speech_find_script (NewsStore *store, const char *transcript, int day);

/* Has the event of the recording @item join that of its @script, unless it has a text already or
 * was shaped on purpose. */
gboolean news_speech_join_script (NewsStore *store, gint64 item, gint64 script, GError **error);
