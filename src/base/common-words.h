/* The commonest English words. Nearly every text has them, so a phrase of two would be looked for
 * in all positions of nearly all items. The word index therefore has each such pair as a term, as
 * it has pairs of Chinese characters. The words and their order are part of the store's format. */
#pragma once

#include "base/tokens.h"

/* The number of the common word that @term is a form of, from 1; or else 0. */
guint news_common_word (NewsTerm term);

/* All its forms, with spaces between them. */
const char *news_common_word_forms (guint word);

/* A term without positions, above that of any character. */
static inline NewsTerm
news_term_of_common_pair (guint first, guint second)
{
  return (NewsTerm) (first << 8 | second) << (2 * NEWS_CHARACTER_BITS + 4);
}
