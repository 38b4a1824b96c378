/* Articles of WeChat's official accounts. Their metadata names only the platform, and the time that
 * they show is made by a script, often as "昨天". */
#include "base/text.h"
#include "ingest/read/page/page.h"

#include <string.h>

#define CHINA (8 * 3600)
#define YEAR_2010 1262304000
#define YEAR_2100 4102444800

static const PageElement *
find_by_id (const PageDocument *document, const char *id)
{
  for (const PageElement *element = document->root; element < document->root->end; element++)
    if (g_str_equal (page_attribute (element, "id"), id))
      return element;
  return NULL;
}

/* Returns: (transfer full) (nullable): the first quoted text after @declaration, on its line. */
static char *
read_variable (const char *html, const char *declaration)
{
  const char *at = strstr (html, declaration);
  const char *quote = at != NULL ? at + strcspn (at, "\"'\n;") : "";
  const char *end = *quote == '"' || *quote == '\'' ? strchr (quote + 1, *quote) : NULL;
  return end != NULL && end > quote + 1 ? g_strndup (quote + 1, end - quote - 1) : NULL;
}

void
page_read_wechat (Page *page)
{
  NewsRecord *record = page->record;
  if (strstr (page->html, "rich_media_content") == NULL
      || find_by_id (page->document, "js_content") == NULL)
    return;

  const PageElement *name = find_by_id (page->document, "js_name");
  char *account = name != NULL ? page_element_text (page->document, name) : NULL;
  if (account == NULL)
    account = read_variable (page->html, "var nickname ");
  if (account != NULL)
    news_text_replace (&record->source, account);

  static const char *const times[] = { "var ct ", "var create_time ", "var oriCreateTime " };
  for (gsize i = 0; i < G_N_ELEMENTS (times) && record->date.day == 0; i++)
    {
      g_autofree char *value = read_variable (page->html, times[i]);
      gint64 seconds;
      if (value != NULL
          && g_ascii_string_to_signed (value, 10, YEAR_2010, YEAR_2100, &seconds, NULL))
        record->date = news_date_from_unix (seconds, CHINA);
    }
}
