/* How close together the words of a query stand: for NEAR, and for rank. */
#pragma once

#include "query/lookup.h"

/* An operand is a GPtrArray of NewsLookups, any of which may stand for it. */

/* Keeps those of @items in which the two operands are at most @distance tokens apart. */
void news_proximity_keep_near (NewsSet *items, const GPtrArray *one, const GPtrArray *other,
                               guint distance);

/* Gives points to the most relevant of @items for each operand in @lookups that stands close to the
 * next.
 */
void news_proximity_award (NewsScores *scores, const NewsSet *items, const GPtrArray *lookups);
