/* The words of a record as the word index takes them: its terms, each with an impact and with the
 * places at which it stands. */
#pragma once

#include "base/positions.h"
#include "base/record.h"
#include "base/tokens.h"

/* An impact says in four bits where a term stands and how much of the text it makes up (BM25's
 * term frequency). Of two impacts the greater has the better place. */
#define NEWS_IMPACT_BITS 4
#define NEWS_N_IMPACTS (1 << NEWS_IMPACT_BITS)
#define NEWS_IMPACT_ABSTRACT 8 /* from here, in the abstract and not in the title */
#define NEWS_IMPACT_TITLE 12   /* from here, in the title */

/* From 0 to 1. */
double news_impact_weight (guint impact);

/* Returns: (transfer full): the terms of found.title, found.abstract and body, for a
 * NewsTermReader. The same text always gives the same terms. An abstract that repeats a stretch of
 * the body has no positions of its own. */
GBytes *news_terms_of_record (const NewsRecord *record);

/* A term without positions, for what is no word of a text. It is above any pair's. */
static inline NewsTerm
news_term_of_hash (guint32 hash)
{
  return (NewsTerm) 1 << (NEWS_TERM_BITS - 3) | (NewsTerm) hash << NEWS_CHARACTER_BITS;
}

/* Returns: (transfer full): such terms, for a NewsTermReader. */
GBytes *news_terms_pack (const NewsTerm *terms, guint count);

typedef struct
{
  NewsTerm term;
  guint impact;
  const guint8 *marks; /* up to @next; none unless news_term_has_positions() */
  const guint8 *next;
  const guint8 *end;
} NewsTermReader;

/* Borrows @terms, which may come from another process: it reads nothing outside them. */
NewsTermReader news_term_reader (GBytes *terms);

/* Reads a term whose marks are known, from an earlier reading, to take @marks_size bytes. */
static inline void
news_term_reader_again (NewsTermReader *reader, gsize marks_size)
{
  guint64 packed;

  memcpy (&packed, reader->next, sizeof packed);
  reader->term = packed >> NEWS_IMPACT_BITS;
  reader->impact = packed % NEWS_N_IMPACTS;
  reader->marks = reader->next + sizeof packed;
  reader->next = reader->marks + marks_size;
}

static inline gboolean
news_term_reader_next (NewsTermReader *reader)
{
  if (reader->end - reader->next < (gssize) sizeof (guint64))
    return FALSE;

  news_term_reader_again (reader, 0);
  reader->next = news_marks_skip (reader->marks, news_term_has_positions (reader->term));
  return TRUE;
}
