/* A thesaurus of English and Chinese: for each word, how rare it is, its translations and its
 * nearest synonyms. The English spellings that share a stem are one word. So is a phrase of two
 * words that Chinese says in one; it is found by their commonest spellings, with a space between.
 *
 * The table is part of the program and needs no loading. Everything here is borrowed from it. */
#pragma once

#include <glib.h>

typedef struct NewsThesaurusWord NewsThesaurusWord;

/* Returns: (nullable): the word that has this spelling. */
const NewsThesaurusWord *news_thesaurus_find (const char *folded);

/* 6 is one word in a million. A word that says nothing of a subject, such as "the", has 0. */
double news_thesaurus_rarity (const NewsThesaurusWord *word);

/* The commonest spelling, folded. The others follow, each after the last one's terminator, up to an
 * empty one. */
const char *news_thesaurus_forms (const NewsThesaurusWord *word);

/* Translations come first, the likeliest first; then synonyms, then any translation of one
 * character. @weight says how well each stands in for @word, from 0 to 1.
 * Returns: (nullable): NULL after the last. */
const NewsThesaurusWord *news_thesaurus_related (const NewsThesaurusWord *word, guint number,
                                                 double *weight);

typedef struct
{
  char *folded;
  const NewsThesaurusWord *word; /* nullable */
  gboolean joined;               /* Chinese that directly follows Chinese */
} NewsTextWord;

/* Cuts Chinese into its likeliest words. @text may be NULL.
 * Returns: (transfer full): the NewsTextWords in the first @max_tokens tokens of @text. */
GArray *news_thesaurus_read (const char *text, guint max_tokens);
