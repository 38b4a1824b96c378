/* How close together the words of a query stand: for NEAR, and for rank. */
#pragma once

#include "query/scores.h"

/* An operand is a GPtrArray of NewsLookups, any of which may stand for it. */

/* Keeps those of @items in which the two operands are at most @distance tokens apart. */
void news_proximity_keep_near (NewsSet *items, const GPtrArray *one, const GPtrArray *other,
                               guint distance);

/* The most relevant items earn points for each of @operands that stands close to the next. Reading
 * positions is dear, so they first get all those points, and become the scores' `unsettled`. */
void news_proximity_promise (NewsScores *scores, GPtrArray *operands);

/* Takes back what the unsettled ones of @items have not earned. */
void news_proximity_settle (NewsScores *scores, const NewsSet *items);
