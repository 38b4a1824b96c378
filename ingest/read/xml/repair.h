/* Rewrites XML as publishers really send it into XML that libxml2 reads without loss. */
#pragma once

#include <glib.h>

/* Deeper elements are flattened, so a recursive walk of any parsed tree is safe. */
#define NEWS_XML_MAX_DEPTH 200

/* Returns: (transfer full): the short text entities that the DOCTYPE of @text defines in place,
 * by name. Those that name a file or an address are left out. */
GHashTable *news_xml_entities (const char *text, gsize length);

/* Balances the tags, quotes attributes, escapes stray "&" and "<", expands HTML's entities and
 * @entities (nullable) once, and drops control characters and every declaration.
 * Returns: (transfer full) */
GString *news_xml_repair (const char *text, gsize length, GHashTable *entities);
