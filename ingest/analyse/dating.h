/* The date of a story that states none. It is never guessed: not from the clock, a file's mtime, a
 * dateline with no year, or a date that a sentence merely mentions. */
#pragma once

#include "base/record.h"
#include "ingest/analyse/opening.h"

/* Sets found.date and found.date_from, or adds a note if the only date is ambiguous.
 * @order: the setting date.order. */
void news_dating_find (NewsRecord *record, const NewsOpening *opening, const char *order);
