/* Who a name stands for, and which people a text is about. */
#pragma once

#include "base/spellings.h"
#include "ingest/analyse/names/mentions.h"

/* The user's aliases, in front of the shipped ones. */
typedef struct
{
  GPtrArray *lines; /* GStrv */
  GHashTable *keys; /* by pointer to the hash of a name; NULL with no aliases */
} NewsPeople;

/* @aliases: (nullable) */
gboolean news_people_init (NewsPeople *people, const char *aliases, GError **error);
void news_people_clear (NewsPeople *people);

char *news_people_key (const NewsPeople *people, const char *name);
NewsSpellings *news_people_spell (const NewsPeople *people, const char *key);

/* Adds the keys of the main people to *@keys, and gives them to their mentions.
 * @byline: (nullable): names in it are the story's writers. */
void news_choose_people (const NewsPeople *people, const NewsMentions *mentions, const char *byline,
                         GPtrArray **keys);
