#include "ingest/read/html-text.h"

#include "base/text.h"
#include "ingest/read/page/document.h"

#include <string.h>

/* Some mail programs ignore "display: none", so a newsletter hides its preview line in other ways.
 * On a web page the same style may fold away text that a click shows. */
static gboolean
is_preheader (const PageElement *element)
{
  const char *style = page_attribute (element, "style");
  const char *height = strstr (style, "max-height:");
  if (height == NULL)
    return FALSE;
  height += strlen ("max-height:");
  height += strspn (height, " ");
  return *height == '0' && height[1] != '.' && strstr (style, "hidden") != NULL;
}

char *
news_html_to_text (const char *html)
{
  if (html == NULL || strpbrk (html, "<&") == NULL)
    return news_text_tidy_body (html);
  g_autoptr (PageDocument) document = page_document_parse (html, NULL);
  if (document == NULL)
    return NULL;
  for (PageElement *element = document->root + 1; element < document->root->end; element++)
    element->hidden |= element->parent->hidden || is_preheader (element);
  GString *text = g_string_new (NULL);
  for (guint i = 0; i < document->n_blocks; i++)
    if (!document->blocks[i].owner->hidden)
      page_append_block (&document->blocks[i], text);
  return g_string_free (text, text->len == 0);
}

gboolean
news_looks_like_html (const char *text)
{
  static const char *const tags[] = { "</p>", "<br>", "<br/>", "<br />", "</div>", "</li>" };
  if (g_ascii_strncasecmp (text, "<p>", 3) == 0)
    return TRUE;
  /* An article that quotes a tag or two is still plain text. */
  int wanted = *text == '<' ? 1 : 3;
  for (const char *at = text; wanted > 0 && (at = strchr (at, '<')) != NULL; at++)
    for (gsize i = 0; i < G_N_ELEMENTS (tags); i++)
      wanted -= g_ascii_strncasecmp (at, tags[i], strlen (tags[i])) == 0;
  return wanted == 0;
}
