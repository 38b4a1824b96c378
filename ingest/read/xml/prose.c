#include "ingest/read/xml/prose.h"

#include "base/text.h"
#include "ingest/read/draft.h"

static const char unseen[] = "head|script|style|body.head|media-metadata|media-object";
static const char blocks[] =
    "p|div|h1|h2|h3|h4|h5|h6|hl1|hl2|block|bq|table|ul|ol|dl|hr|blockquote|figure|media|note|"
    "credit|section|article|pre|tagline|figcaption|paragraph";
static const char lines[] = "br|li|tr|dt|dd|caption";
static const char cells[] = "td|th";

static void
put_words (GString *out, const char *text)
{
  for (; *text != '\0'; text++)
    if (!g_ascii_isspace (*text))
      g_string_append_c (out, *text);
    else if (out->len > 0 && !g_ascii_isspace (out->str[out->len - 1]))
      g_string_append_c (out, ' ');
}

static void
put_children (GString *out, const xmlNode *parent, gboolean keeps_lines)
{
  for (const xmlNode *node = parent->children; node != NULL; node = node->next)
    if (node->type == XML_TEXT_NODE && keeps_lines)
      g_string_append (out, (const char *) node->content);
    else if (node->type == XML_TEXT_NODE)
      put_words (out, (const char *) node->content);
    else if (node->type == XML_ELEMENT_NODE && !news_xml_is_any (node, unseen))
      {
        const char *gap = news_xml_is_any (node, blocks) ? "\n\n" : "";
        g_string_append (out, news_xml_is_any (node, lines) ? "\n" : gap);
        put_children (out, node, keeps_lines || news_xml_is (node, "pre"));
        g_string_append (out, gap);
        if (news_xml_is_any (node, cells))
          put_words (out, " ");
      }
}

static char *
read_element (const xmlNode *node, char *(*read_text) (const char *) )
{
  if (xmlFirstElementChild ((xmlNode *) node) == NULL)
    {
      g_autofree char *content = news_xml_content (node);
      return read_text (content);
    }
  g_autoptr (GString) out = g_string_new (NULL);
  put_children (out, node, FALSE);
  return news_text_tidy_body (out->str);
}

char *
news_xml_html (const xmlNode *node)
{
  return read_element (node, news_draft_html);
}

char *
news_xml_prose (const xmlNode *node)
{
  return read_element (node, news_draft_prose);
}
