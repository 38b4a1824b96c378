/* A plain row of bits, for gathering a set that holds a good share of all items. */
#pragma once

#include "store/set.h"

typedef struct
{
  guint8 *bytes;
  gsize size;
} NewsBits;

NewsBits news_bits_new (guint32 highest_item);

/* An item far above the highest is ignored. */
static inline void
news_bits_add (NewsBits bits, guint32 item)
{
  if (item / 8 < bits.size)
    bits.bytes[item / 8] |= 1 << item % 8;
}

/* Frees @bits. */
NewsSet *news_bits_to_set (NewsBits bits);
