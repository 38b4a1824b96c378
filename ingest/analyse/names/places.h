/* Which places a text is about. */
#pragma once

#include "ingest/analyse/names/mentions.h"

/* Adds the keys of the main places to *@keys, the weightiest first. */
void news_choose_places (const NewsMentions *mentions, GPtrArray **keys);
