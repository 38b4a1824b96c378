/* What the store learns from its items' terms: how common each is, and which category it goes with
 * in the items that sources or users have labelled. */
#pragma once

#include "ingest/compare/topic.h"

void news_category_model_learn (NewsCandidates *candidates, const NewsFingerprint *print);

/* The label that @topic has earned, or 0. The surer the built-in lexicon is, from 0 to 1, the more
 * evidence it takes. */
gint64 news_category_model_label (const NewsCandidates *candidates, const NewsTopic *topic,
                                  float lexicon_margin);
