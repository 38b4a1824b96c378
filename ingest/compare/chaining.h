/* Which story an event belongs to.
 *
 * Two events are of one running matter when they agree both in their names and in their other
 * terms, however far apart they are. Common words alone make a standing subject, such as the
 * economy, and a name alone makes the news about one person or firm. They must also speak of a
 * kind of matter that runs on, such as a trial, which routine reports do not. A story is judged by
 * a few items of its first and last events, so a long one costs no more than a short one. */
#pragma once

#include "ingest/compare/neighbours.h"

/* Puts the event of @print, which has been filed, into one story with those that it continues. */
void news_chaining_link (NewsStore *store, const NewsCandidates *candidates,
                         const NewsFingerprint *print);
