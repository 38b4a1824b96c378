/* The readable text of an element. */
#pragma once

#include "ingest/read/xml/tree.h"

/* Both return (transfer full) (nullable) paragraphs, from XHTML or NITF elements inside @node or
 * from its text. They differ in what that text is taken for: HTML, or plain unless it has tags. */
char *news_xml_html (const xmlNode *node);
char *news_xml_prose (const xmlNode *node);
