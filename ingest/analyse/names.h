/* People and places: finding them in text, and the one key under which each is filed.
 * A person's key is a name; a place's is its English path, "China/Chongqing". */
#pragma once

#include "base/record.h"
#include "base/spellings.h"

typedef struct NewsNames NewsNames;

/* Cheap: the gazetteer and the models are compiled in, ready to use.
 * @aliases: (nullable): the text of the user's alias file; an error names the line. */
NewsNames *news_names_new (const char *aliases, GError **error);
void news_names_free (NewsNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsNames, news_names_free)

/* Sets the story's mentions, found.people and found.places. Stated names and position win. */
void news_names_find (NewsNames *names, NewsRecord *record);

/* Return: (transfer full): the key for a name that a user typed; an unknown name is its own key. */
char *news_names_person_key (NewsNames *names, const char *name);
char *news_names_place_key (NewsNames *names, const char *name);

/* Return: (transfer full): how a person, or the last level of a place, is written. */
NewsSpellings *news_names_spell_person (NewsNames *names, const char *key);
NewsSpellings *news_names_spell_place (NewsNames *names, const char *key);
