#include "ingest/read/html-text.h"

#include "base/text.h"
#include "ingest/read/page/document.h"

#include <string.h>

char *
news_html_to_text (const char *html)
{
  if (html == NULL || strpbrk (html, "<&") == NULL)
    return news_text_tidy_body (html);
  g_autoptr (PageDocument) document = page_document_parse (html, NULL);
  if (document == NULL)
    return NULL;
  GString *text = g_string_new (NULL);
  for (guint i = 0; i < document->blocks->len; i++)
    if (!page_element (document, page_block (document, i)->owner)->hidden)
      page_append_block (document, page_block (document, i), text);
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
