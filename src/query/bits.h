/* A plain row of bits, for gathering a set that holds a good share of all items. */
#pragma once

#include "db/set.h"

typedef struct
{
  guint8 *bytes;
  gsize size;
} NewsBits;

NewsBits news_bits_new (guint32 highest_item);

/* @items ascend. One far above the highest is ignored. */
void news_bits_add (NewsBits bits, const guint32 *items, gsize count);

/* Adds @count bits of @row, of which the first is for the item @first. It reads whole words of
 * eight bytes. */
void news_bits_add_row (NewsBits bits, guint32 first, const guint8 *row, guint count);

/* Both free @bits. The second gives those of @few that it has. */
NewsSet *news_bits_to_set (NewsBits bits);
NewsSet *news_bits_among (NewsBits bits, const NewsSet *few);
