/* Brings text, HTML and documents to the two forms that are split: one text for downloads, and
 * paragraphs for headings. */
#include "ingest/read/split/split.h"

#include "base/text.h"
#include "ingest/read/draft.h"
#include "ingest/read/fields.h"
#include "ingest/read/page/charset.h"
#include "ingest/read/page/document.h"
#include "ingest/read/readers.h"
#include "ingest/read/split/databases.h"
#include "ingest/read/split/download.h"
#include "ingest/read/split/headings.h"

#include <string.h>

/* Bytes in a line that was not wrapped at a margin. */
#define LONG_LINE 130

static NewsSplit
split_download (const NewsDocument *document, const NewsInput *input, NewsSink *sink,
                GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GArray) marks = g_array_new (FALSE, FALSE, sizeof (NewsTextMark));
  for (guint i = 0; i < document->paragraphs->len; i++)
    {
      const NewsParagraph *paragraph = &g_array_index (document->paragraphs, NewsParagraph, i);
      NewsTextMark mark = { text->len, paragraph->link,
                            paragraph->is_bold || paragraph->level > 0
                                || paragraph->prominence > 1.1 };
      g_array_append_val (marks, mark);
      g_string_append (g_string_append (text, paragraph->text), "\n\n");
    }
  return news_download_split (text->str, marks, input, sink, error);
}

NewsSplit
news_split_document (NewsDocument *document, const NewsInput *input, NewsSink *sink, GError **error)
{
  NewsSplit split = split_download (document, input, sink, error);
  return split == NEWS_SPLIT_WHOLE ? news_headings_split (document, input, sink, error) : split;
}

static NewsSplit
split_for_record (NewsDocument *document, NewsRecord *record, const NewsInput *input,
                  NewsSink *sink, GError **error)
{
  NewsRecord *own = document->record;
  document->record = record;
  NewsSplit split = news_headings_split (document, input, sink, error);
  document->record = own;
  return split;
}

/* Plain text. */

/* Returns: (transfer full): @text tidied, with a blank line where an indent began a paragraph. */
static char *
flush_left (const char *text)
{
  g_autoptr (GString) out = g_string_new (NULL);
  gboolean was_flush = FALSE;
  for (const char *line = text; *line != '\0';)
    {
      gsize length = strcspn (line, "\n"), indent = strspn (line, " \t");
      if (was_flush && indent > 0)
        g_string_append_c (out, '\n');
      was_flush = length > 0 && indent == 0;
      length += line[length] == '\n';
      g_string_append_len (out, line, (gssize) length);
      line += length;
    }
  return news_text_tidy_body (out->str) ?: g_strdup ("");
}

static gboolean
is_rule (const char *line, gsize length)
{
  return length >= 3 && strspn (line, "-=*_#~ ") >= length;
}

/* A heading stands alone, or above a rule, a labelled line, or a line too long to be wrapped. */
static int
level_of_line (const char *line, gsize length, gboolean follows_break)
{
  const char *next = strchrnul (line + length, '\n');
  next += *next == '\n';
  gsize next_length = strcspn (next, "\n");
  while (next_length > 0 && g_ascii_isspace (next[next_length - 1]))
    next_length--;
  if (length > 0 && length < LONG_LINE * 2 && news_paragraph_header (line) == NEWS_FIELD_TITLE)
    return 1;
  gboolean stands_alone = next_length == 0 || next_length >= LONG_LINE
                          || is_rule (next, next_length) || g_str_has_prefix (next, "By ")
                          || news_paragraph_header (next) != NEWS_FIELD_NONE;
  return follows_break && stands_alone && news_line_may_be_heading (line, length)
             ? NEWS_LEVEL_GUESSED
             : 0;
}

/* Adds the paragraphs to @document, if that is not NULL. Returns: how many may be headings. */
static guint
read_lines (const char *text, NewsDocument *document)
{
  g_autoptr (GString) paragraph = g_string_new (NULL);
  guint headings = 0;
  gboolean follows_break = TRUE;
  for (const char *line = text; *line != '\0'; line += *line == '\n')
    {
      gsize length = strcspn (line, "\n"), size = length;
      while (size > 0 && g_ascii_isspace (line[size - 1]))
        size--;
      gboolean is_gap = size == 0 || is_rule (line, size);
      int level = is_gap ? 0 : level_of_line (line, size, follows_break);
      headings += level > 0;
      follows_break = is_gap || level > 0 || size >= LONG_LINE
                      || (size >= 3 && memcmp (line + size - 3, "。", 3) == 0);
      if (document != NULL && level > 0)
        news_document_end_paragraph (document, paragraph, 1);
      if (document != NULL && !is_gap)
        {
          gboolean is_address = news_draft_is_web_address (line) && !memchr (line, ' ', size);
          if (is_address)
            news_document_end_paragraph (document, paragraph, 1);
          news_text_replace (&document->next.link, is_address ? g_strndup (line, size) : NULL);
          document->next.level = level;
          follows_break |= is_address;
          g_string_append_c (g_string_append_len (paragraph, line, (gssize) size), '\n');
        }
      if (document != NULL && follows_break)
        news_document_end_paragraph (document, paragraph, 1);
      line += length;
    }
  if (document != NULL)
    news_document_end_paragraph (document, paragraph, 1);
  return headings;
}

NewsSplit
news_split_text (const char *text, NewsRecord *record, const NewsInput *input, NewsSink *sink,
                 GError **error)
{
  g_autofree char *flush = news_download_is_possible (text) ? flush_left (text) : NULL;
  NewsSplit split =
      flush != NULL ? news_download_split (flush, NULL, input, sink, error) : NEWS_SPLIT_WHOLE;
  if (split != NEWS_SPLIT_WHOLE || read_lines (text, NULL) < 2)
    return split;
  g_autoptr (NewsDocument) document = news_document_new (NULL);
  read_lines (text, document);
  return split_for_record (document, record, input, sink, error);
}

/* HTML. */

/* Notes what the elements around a block say of the paragraph that it begins. */
static void
mark_paragraph (const PageBlock *block, NewsParagraph *paragraph)
{
  for (const PageElement *element = block->owner;; element = element->parent)
    {
      if (page_is_heading (element))
        paragraph->level = (int) (element->tag - GUMBO_TAG_H1) + 1;
      if (element->tag == GUMBO_TAG_A && paragraph->link == NULL)
        paragraph->link = g_strdup (page_attribute (element, "href"));
      paragraph->is_bold |= element->tag == GUMBO_TAG_B || element->tag == GUMBO_TAG_STRONG
                            || strstr (page_attribute (element, "class"), "Headline") != NULL
                            || g_str_equal (page_attribute (element, "id"), "hd");
      if (element == block->box)
        return;
    }
}

static NewsDocument *
document_of_page (const PageDocument *page)
{
  NewsDocument *document = news_document_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  for (guint i = 0; i < page->n_blocks; i++)
    {
      const PageBlock *block = &page->blocks[i];
      if (block->owner->hidden)
        continue;
      if (block->before == PAGE_BREAK_PARAGRAPH)
        news_document_end_paragraph (document, text, 1);
      if (text->len == 0)
        mark_paragraph (block, &document->next);
      else
        g_clear_pointer (&document->next.link, g_free);
      page_append_block (block, text);
    }
  news_document_end_paragraph (document, text, 1);
  return document;
}

NewsSplit
news_split_markup (const char *html, NewsRecord *record, const NewsInput *input, NewsSink *sink,
                   GError **error)
{
  guint headings = 0;
  for (const char *at = html; headings < 2 && (at = strchr (at, '<')) != NULL; at++)
    headings += (at[1] == 'h' && g_ascii_isdigit (at[2])) || g_str_has_prefix (at, "<p><strong>");
  g_autoptr (PageDocument) page = headings >= 2 ? page_document_parse (html, NULL) : NULL;
  if (page == NULL)
    return NEWS_SPLIT_WHOLE;
  g_autoptr (NewsDocument) document = document_of_page (page);
  return split_for_record (document, record, input, sink, error);
}

/* CNKI's "Excel" download is a page with one table. Returns: (transfer full) (nullable): as CSV. */
static GBytes *
table_of_page (const PageDocument *page)
{
  g_autoptr (GString) csv = g_string_new (NULL);
  gboolean names_title = FALSE;
  guint rows = 0;
  for (const PageElement *element = page->root; element < page->root->end; element++)
    {
      if (element->tag == GUMBO_TAG_TR && rows++ > 0)
        g_string_append_c (csv, '\n');
      if (element->tag != GUMBO_TAG_TD && element->tag != GUMBO_TAG_TH)
        continue;
      g_autofree char *text = page_element_text (page, element);
      g_autoptr (GString) cell = g_string_new (text);
      names_title |= rows == 1 && news_field_find (cell->str) == NEWS_FIELD_TITLE;
      if (rows > 1 && !names_title)
        return NULL;
      g_string_replace (cell, "\"", "\"\"", 0);
      gboolean is_first = csv->len == 0 || csv->str[csv->len - 1] == '\n';
      g_string_append_printf (csv, "%s\"%s\"", is_first ? "" : ",", cell->str);
      element = element->end - 1;
    }
  return names_title ? g_string_free_to_bytes (g_string_append_c (g_steal_pointer (&csv), '\n'))
                     : NULL;
}

NewsSplit
news_split_page (const NewsInput *input, NewsSink *sink, GError **error)
{
  gsize size;
  const char *data = g_bytes_get_data (input->bytes, &size);
  gboolean is_wide = memchr (data, '\0', MIN (size, 8)) != NULL;
  g_autofree char *raw = g_strndup (data, size);
  if (!is_wide && !news_download_has_word (raw, news_database_page_words))
    return NEWS_SPLIT_WHOLE;
  g_autofree char *html = page_decode (input, NULL);
  g_autoptr (PageDocument) page = html != NULL ? page_document_parse (html, NULL) : NULL;
  if (page == NULL)
    return NEWS_SPLIT_WHOLE;

  g_autoptr (NewsDocument) document = document_of_page (page);
  NewsSplit split = split_download (document, input, sink, error);
  g_autoptr (GBytes) csv = split == NEWS_SPLIT_WHOLE ? table_of_page (page) : NULL;
  if (csv == NULL)
    return split;
  NewsInput table = *input;
  table.bytes = csv;
  table.charset = NULL;
  return news_reader_csv.read (&table, sink, error) ? NEWS_SPLIT_DONE : NEWS_SPLIT_FAILED;
}
