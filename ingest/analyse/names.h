/* People, places and organisations: finding them in text, and the one key under which each is
 * filed. A place's key is its English path, "China/Chongqing"; the others' is a name. */
#pragma once

#include "base/record.h"
#include "base/spellings.h"
#include "ingest/analyse/names/mentions.h"

typedef struct NewsNames NewsNames;

/* Cheap: the gazetteer and the models are compiled in, ready to use.
 * @aliases: (nullable): the text of the user's alias file; an error names the line. */
NewsNames *news_names_new (const char *aliases, GError **error);
void news_names_free (NewsNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsNames, news_names_free)

/* Sets the record's mentions, and its found people, places and organisations. Stated names and
 * position win. Not thread-safe. */
void news_names_find (NewsNames *names, NewsRecord *record);

/* Every occurrence of a name that the last news_names_find() saw, within a copy of the headline and
 * body. Valid until the next, and for as long as the record's findings are. */
const NewsMentions *news_names_mentions (const NewsNames *names);

/* Return: (transfer full): the key for a name that a user typed; an unknown name is its own key. */
char *news_names_person_key (NewsNames *names, const char *name);
char *news_names_place_key (NewsNames *names, const char *name);
char *news_names_organisation_key (NewsNames *names, const char *name);

/* Return: (transfer full): how a name, or the last level of a place, is written. */
NewsSpellings *news_names_spell_person (NewsNames *names, const char *key);
NewsSpellings *news_names_spell_place (NewsNames *names, const char *key);
NewsSpellings *news_names_spell_organisation (NewsNames *names, const char *key);
