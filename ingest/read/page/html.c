/* A web page: see page.h for the steps. */
#include "ingest/read/page/html.h"
#include "ingest/read/page/charset.h"
#include "ingest/read/page/page.h"
#include "ingest/read/page/single-file.h"
#include "ingest/read/readers.h"
#include "ingest/read/split/split.h"

#include <string.h>

static gboolean
read_document (const char *html, const PageDocument *document, NewsSettings *settings,
               NewsRecord *record, GError **error)
{
  g_autofree double *prose = g_new0 (double, document->n_blocks + 1);
  g_autoptr (GPtrArray) titles = g_ptr_array_new_with_free_func (g_free);
  Page page = {
    .html = html,
    .document = document,
    .blocks = document->blocks,
    .prose = prose,
    .date_order = news_settings_text (settings, "date.order"),
    .record = record,
    .titles = titles,
    .headline = PAGE_NO_BLOCK,
    .first_block = PAGE_NO_BLOCK,
  };
  page_find_roles (document);
  page_read_metadata (&page);
  page_read_wechat (&page);
  page_find_headline (&page);
  page_find_places (&page);
  page_take_article (&page, page_choose_article (&page));
  page_read_dateline (&page);

  /* Scripts or a paywall may leave only the opening of the text on the page. */
  gsize shown = record->body != NULL ? strlen (record->body) : 0;
  if (page.stated_body != NULL && strlen (page.stated_body) > 3 * shown)
    news_text_replace (&record->body, g_steal_pointer (&page.stated_body));
  if (record->body == NULL && record->date.day != 0)
    record->body = g_steal_pointer (&page.description);
  g_free (page.description);
  g_free (page.stated_body);
  return page_check_is_story (&page, error);
}

NewsRecord *
news_page_to_record (const NewsInput *input, GError **error)
{
  g_autofree char *html = page_decode (input, error);
  g_autoptr (PageDocument) document = html != NULL ? page_document_parse (html, error) : NULL;
  if (document == NULL)
    return NULL;

  g_autoptr (NewsRecord) record = news_record_new (NEWS_TYPE_TEXT);
  record->url =
      input->url != NULL ? g_strdup (input->url) : page_find_saved_address (html, strlen (html));
  if (!read_document (html, document, input->settings, record, error))
    return NULL;
  if (record->body != NULL)
    return g_steal_pointer (&record);
  news_fail (
      error, NEWS_ERROR_UNSUPPORTED,
      "The page has no article text. If scripts make it, save the complete page from a browser");
  return NULL;
}

static gboolean
accepts_html (const NewsInput *input)
{
  if (g_str_equal (input->mime_type, "text/html") || page_is_self_extracting (input->bytes))
    return TRUE;
  return input->head != NULL && news_input_has_extension (input, "html|htm|xhtml|shtml")
         && strchr (input->head, '<') != NULL;
}

/* HTML need not close its tags, so a page with no </body> is visibly cut only if it also stops
 * inside a line, or at the edge of a block as a copy does. */
static gboolean
is_cut_short (const NewsInput *input)
{
  gsize size = 0;
  const char *data = g_bytes_get_data (input->bytes, &size);
  if (input->accept_incomplete || input->depth > 0 || input->head == NULL
      || strcasestr (input->head, "<html") == NULL || memchr (data, '\0', MIN (size, 64)) != NULL)
    return FALSE;
  for (const char *at = data + size; (at = memrchr (data, '<', at - data)) != NULL;)
    if (data + size - at >= 6
        && (g_ascii_strncasecmp (at, "</html", 6) == 0
            || g_ascii_strncasecmp (at, "</body", 6) == 0))
      return FALSE;
  return size % 4096 == 0 || (data[size - 1] != '>' && data[size - 1] != '\n');
}

static NewsRecord *
read_self_extracting (const NewsInput *input, GError **error)
{
  gsize size;
  const char *data = g_bytes_get_data (input->bytes, &size);
  g_autofree char *address = page_find_saved_address (data, size);
  g_autoptr (GBytes) bytes = page_extract (input, error);
  NewsInput page = *input;
  page.bytes = bytes;
  page.charset = "UTF-8";
  page.url = address ?: input->url;
  return bytes != NULL ? news_page_to_record (&page, error) : NULL;
}

static gboolean
read_html (const NewsInput *input, NewsSink *sink, GError **error)
{
  gboolean is_packed = page_is_self_extracting (input->bytes);
  if (!is_packed && is_cut_short (input))
    return news_fail (error, NEWS_ERROR_INCOMPLETE, "The page breaks off before its </html>");
  NewsSplit split = is_packed ? NEWS_SPLIT_WHOLE : news_split_page (input, sink, error);
  if (split != NEWS_SPLIT_WHOLE)
    return split == NEWS_SPLIT_DONE;
  NewsRecord *record =
      is_packed ? read_self_extracting (input, error) : news_page_to_record (input, error);
  return record != NULL && sink->add (sink, input, record, error);
}

const NewsReader news_reader_html = { "html", accepts_html, read_html };
