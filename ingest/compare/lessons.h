/* What the store learns from its items' terms: how common each is, and which category it goes with
 * in the items that sources or users have labelled. */
#pragma once

#include "ingest/compare/topic.h"

void news_lessons_learn (NewsHints *hints, const NewsPrint *print);

/* The label that @topic has earned, or 0. The surer the built-in lexicon is, from 0 to 1, the more
 * evidence it takes. */
gint64 news_lessons_label (const NewsHints *hints, const NewsTopic *topic, float lexicon_margin);
