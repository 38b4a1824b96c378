/* The English terms that a Chinese term stands for, by the 24 bits of its hash that a fingerprint
 * keeps. scripts/build/gloss-table.c compiles the table from ingest/data/words/glosses.txt. */
#pragma once

#include <glib.h>

#define NEWS_GLOSSES_MAX 3
#define NEWS_GLOSS_SLOTS (1 << 16)
#define NEWS_GLOSS_MASK 0xffffff

/* The terms stand apart from their glosses, so that telling a fingerprint's language reads little.
 */
typedef struct
{
  guint32 terms[NEWS_GLOSS_SLOTS];                     /* 0 in a free slot */
  guint32 glosses[NEWS_GLOSS_SLOTS][NEWS_GLOSSES_MAX]; /* up to the first 0 */
} NewsGlossTable;

extern const NewsGlossTable news_embedded_glosses_bin;

/* The slot that holds @term, or else the free one where it would go. */
static inline guint
news_gloss_slot (const NewsGlossTable *table, guint32 term)
{
  guint slot = term % NEWS_GLOSS_SLOTS;
  while (table->terms[slot] != term && table->terms[slot] != 0)
    slot = (slot + 1) % NEWS_GLOSS_SLOTS;
  return slot;
}

/* NULL if @term is not known to be Chinese. */
static inline const guint32 *
news_glosses_of (guint32 term)
{
  const NewsGlossTable *table = &news_embedded_glosses_bin;
  guint slot = news_gloss_slot (table, term);
  return table->terms[slot] != 0 ? table->glosses[slot] : NULL;
}
