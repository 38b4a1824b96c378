#include "ingest/read/xml/tree.h"

#include <libxml/parser.h>
#include <string.h>

#include "base/text.h"
#include "ingest/read/match.h"
#include "ingest/read/xml/repair.h"

static void
ignore_error (G_GNUC_UNUSED void *context, G_GNUC_UNUSED const char *format, ...)
{
}

xmlDoc *
news_xml_parse (const char *text, gsize length, GHashTable *entities)
{
  g_autoptr (GString) repaired = news_xml_repair (text, length, entities);
  if (repaired->len == 0 || repaired->len > G_MAXINT)
    return NULL;
  /* Complaints about xml:id ignore XML_PARSE_NOERROR. */
  xmlSetGenericErrorFunc (NULL, ignore_error);
  /* HUGE lifts the cap on a text's size; the repair has bounded depth and removed entities. */
  return xmlReadMemory (repaired->str, (int) repaired->len, NULL, NULL,
                        XML_PARSE_RECOVER | XML_PARSE_NONET | XML_PARSE_NOERROR
                            | XML_PARSE_NOWARNING | XML_PARSE_COMPACT | XML_PARSE_HUGE);
}

/* A prefix that was declared outside the parsed part stays in the name. */
static const char *
local_name (const xmlChar *name)
{
  const char *colon = strchr ((const char *) name, ':');
  return colon != NULL ? colon + 1 : (const char *) name;
}

const char *
news_xml_name (const xmlNode *node)
{
  return node != NULL && node->type == XML_ELEMENT_NODE ? local_name (node->name) : "";
}

gboolean
news_xml_is (const xmlNode *node, const char *name)
{
  return g_ascii_strcasecmp (news_xml_name (node), name) == 0;
}

gboolean
news_xml_is_any (const xmlNode *node, const char *names)
{
  const char *name = news_xml_name (node);
  return news_is_listed (name, strlen (name), names);
}

gboolean
news_xml_has_prefix (const xmlNode *node, const char *prefix)
{
  if (node->ns != NULL && node->ns->prefix != NULL)
    return g_str_equal (node->ns->prefix, prefix);
  return g_str_has_prefix ((const char *) node->name, prefix) && node->name[strlen (prefix)] == ':';
}

xmlNode *
news_xml_next (xmlNode *node, const char *name)
{
  while (node != NULL && !news_xml_is (node, name))
    node = node->next;
  return node;
}

xmlNode *
news_xml_at (xmlNode *node, const char *path)
{
  char step[64];
  gsize length = strcspn (path, "/");
  g_strlcpy (step, path, MIN (length + 1, sizeof step));
  NEWS_XML_EACH (child, node, step)
    {
      xmlNode *found = path[length] == '\0' ? child : news_xml_at (child, path + length + 1);
      if (found != NULL)
        return found;
    }
  return NULL;
}

xmlNode *
news_xml_find (xmlNode *top, xmlNode *after, const char *name)
{
  xmlNode *node = after != NULL ? after : top;
  while (node != NULL)
    {
      xmlNode *next = xmlFirstElementChild (node);
      for (; next == NULL && node != top; node = node->parent)
        next = xmlNextElementSibling (node);
      if (news_xml_is (next, name))
        return next;
      node = next;
    }
  return NULL;
}

const char *
news_xml_attribute (const xmlNode *node, const char *name)
{
  for (xmlAttr *each = node != NULL ? node->properties : NULL; each != NULL; each = each->next)
    if (g_ascii_strcasecmp (local_name (each->name), name) == 0 && each->children != NULL)
      {
        const char *value = (const char *) each->children->content;
        return value != NULL && *value != '\0' ? value : NULL;
      }
  return NULL;
}

const char *
news_xml_attribute_at (xmlNode *node, const char *path, const char *name)
{
  return news_xml_attribute (news_xml_at (node, path), name);
}

char *
news_xml_content (const xmlNode *node)
{
  xmlChar *content = node != NULL ? xmlNodeGetContent (node) : NULL;
  char *copy = g_strdup ((const char *) content);
  xmlFree (content);
  return copy;
}

char *
news_xml_line (xmlNode *node, const char *path)
{
  g_autofree char *content = news_xml_content (path != NULL ? news_xml_at (node, path) : node);
  return news_text_tidy_line (content);
}
