/* The tone of a text towards each name in it.
 *
 * Every word leans towards good and towards bad by two learnt numbers. A mention's tone comes from
 * the words of its sentence, the nearer and the later ones counting more. A name's tone is the mean
 * of its mentions. scripts/data/word-leanings.py trains the numbers. */
#pragma once

#include "base/record.h"
#include "ingest/analyse/names/mentions.h"
#include "ingest/analyse/wording.h"

/* Sets the record's found.tones and tones_mentioned. Its names have been found. */
void news_tones_of_names (NewsRecord *record, NewsWording *wording, const NewsMentions *mentions);
