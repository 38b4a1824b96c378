/* What the words in and beside a tagged name say of it. */
#pragma once

#include "ingest/analyse/names/mentions.h"
#include "ingest/analyse/names/tagger.h"

typedef enum
{
  NEWS_NAMES_IN_ENGLISH,
  NEWS_NAMES_IN_CHINESE,
  NEWS_NAMES_IN_OTHER, /* read as English, though in German every noun has a capital */
} NewsNameLanguage;

/* However they were tagged, capitals that run up to "Inc" or "Ltd" are one firm's name, the words
 * that an abbreviation stands for are one body's, and a dateline is a place. */
void news_spans_mend_english (GArray *spans);

/* Letters beside a person's characters are a title or the foreign spelling: CEO陈琦, 梅西Messi. */
void news_spans_mend_chinese (GArray *spans);

/* @hash is the span's. @previous: (nullable): the mention before it. */
NewsMention news_mention_of_span (const NewsNameSpan *span, guint64 hash, NewsNameLanguage language,
                                  const NewsMention *previous);
