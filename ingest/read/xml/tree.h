/* Parsing XML and finding things in it. Names are matched without prefix or case, because
 * publishers get both wrong. Every function takes a NULL node and then gives NULL. */
#pragma once

#include <glib.h>
#include <libxml/tree.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (xmlDoc, xmlFreeDoc)

/* Parses the first element of UTF-8 @text, after news_xml_repair(). NULL if there is none. */
xmlDoc *news_xml_parse (const char *text, gsize length, GHashTable *entities);

const char *news_xml_name (const xmlNode *node);
gboolean news_xml_is (const xmlNode *node, const char *name);
gboolean news_xml_is_any (const xmlNode *node, const char *names); /* "td|th" */

/* Whether @node is written with @prefix, such as "media". */
gboolean news_xml_has_prefix (const xmlNode *node, const char *prefix);

/* The first of @node and its later siblings that has this name. */
xmlNode *news_xml_next (xmlNode *node, const char *name);

#define NEWS_XML_EACH(child, parent, name)                                                         \
  for (xmlNode * (child) = news_xml_next (xmlFirstElementChild (parent), name); (child) != NULL;   \
       (child) = news_xml_next ((child)->next, name))

/* The first element at @path, such as "head/docdata/doc-id", below @node. */
xmlNode *news_xml_at (xmlNode *node, const char *path);

/* The next element of this name anywhere below @top, after @after (nullable). */
xmlNode *news_xml_find (xmlNode *top, xmlNode *after, const char *name);

#define NEWS_XML_EACH_BELOW(found, top, name)                                                      \
  for (xmlNode * (found) = news_xml_find (top, NULL, name); (found) != NULL;                       \
       (found) = news_xml_find (top, found, name))

/* Borrowed; NULL also for an empty value. */
const char *news_xml_attribute (const xmlNode *node, const char *name);
const char *news_xml_attribute_at (xmlNode *node, const char *path, const char *name);

/* Returns: (transfer full) (nullable): all the text inside, as it is written. */
char *news_xml_content (const xmlNode *node);

/* Returns: (transfer full) (nullable): the text at @path (nullable) below @node, on one line. */
char *news_xml_line (xmlNode *node, const char *path);
