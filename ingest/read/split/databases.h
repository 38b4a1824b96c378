/* How research databases lay out their downloads. A description holds for every kind of file that
 * the database offers, because download.c sees each as text with a blank line between paragraphs.
 *
 * Patterns are PCRE, with ^ and $ at the ends of lines. Lists have "|" between their members. */
#pragma once

#include <glib.h>

typedef struct
{
  const char *key;    /* an input row's, or "" for a value that is not kept */
  const char *labels; /* in any case */
} NewsLabels;

typedef struct
{
  const char *format;
  const char *name;   /* for messages */
  const char *issuer; /* of its ids */

  const char *words; /* a list of which every download has one, as a quick first test */
  const char *sign;  /* a pattern that only its downloads have */

  /* One of these two. An opening is part of its article if it is a label. */
  const char *opening;
  const char *closing;

  /* The lines that stand by their place, as groups named after keys. The headline may instead be
   * among the lines of a group `top`. What is above the match is a cover sheet. */
  const char *head;

  const char *label;        /* matches a line up to its value, with the label as the first group */
  const NewsLabels *labels; /* ends at a NULL key */
  const char *notice;       /* lines beside the labels that are no text, such as a copyright */
  const char *linked_id;    /* finds the id in the headline's link */
  gboolean is_all_labelled; /* text under no label is no part of the article */
} NewsDatabase;

/* First match wins. Ends at a NULL format. */
extern const NewsDatabase news_databases[];

/* A list of which a download in HTML has one in its source. */
extern const char news_database_page_words[];
