/* The page is trusted before the properties, which a document inherits from its template. */
#include "ingest/read/document/document.h"

#include <string.h>

#include "base/text.h"
#include "ingest/read/fields.h"
#include "ingest/read/match.h"
#include "ingest/read/prose.h"
#include "ingest/read/split/split.h"

enum
{
  MAX_KEY = 40,         /* bytes */
  MAX_HEADLINE = 300,   /* bytes */
  TOP_PARAGRAPHS = 20,  /* where a headline or a date may stand */
  MAX_DATE_LINE = 60,   /* bytes */
  DATELINE_REACH = 100, /* bytes */
};

#define LABEL                                                                                      \
  "^\\W*(?:for immediate release|(?:press|news|media) (?:release|statement|advisory)"              \
  "|新闻稿|新聞稿|新闻通稿|附件\\d*)\\W*$"
#define JUNK_TITLE                                                                                 \
  "\\.\\w{2,4}$|^(?:microsoft |untitled|无标题|未命名)|^(?:word "                            \
  ")?(?:document|文档)\\s*\\d*$|^[\\w-]*$(?<![\\x{3400}-\\x{9fff}])"
#define DATELINE_END "\\d(?:\\s*(?:\\(|/\\w|[—–]|--| - )|日\\s*[电電讯訊])"

static void
clear_paragraph (gpointer paragraph)
{
  g_free (((NewsParagraph *) paragraph)->text);
  g_free (((NewsParagraph *) paragraph)->link);
}

NewsDocument *
news_document_new (const char *extension)
{
  NewsDocument *document = g_new0 (NewsDocument, 1);
  document->paragraphs = g_array_new (FALSE, FALSE, sizeof (NewsParagraph));
  g_array_set_clear_func (document->paragraphs, clear_paragraph);
  document->record = news_record_new (NEWS_TYPE_TEXT);
  document->record->extension = g_strdup (extension);
  return document;
}

void
news_document_free (NewsDocument *document)
{
  g_array_unref (document->paragraphs);
  g_free (document->title);
  g_free (document->next.link);
  news_record_free (document->record);
  g_free (document);
}

void
news_document_end_paragraph (NewsDocument *document, GString *text, double prominence)
{
  document->next.text = news_text_tidy_body (text->str);
  document->next.prominence = prominence;
  if (document->next.text != NULL)
    g_array_append_val (document->paragraphs, document->next);
  else
    g_free (document->next.link);
  document->next = (NewsParagraph){ 0 };
  g_string_truncate (text, 0);
}

static const NewsParagraph *
paragraph_at (const NewsDocument *document, guint index)
{
  return &g_array_index (document->paragraphs, NewsParagraph, index);
}

NewsField
news_paragraph_header (const char *text)
{
  for (const char *at = text; at - text < MAX_KEY && *at != '\0' && *at != '\n'; at++)
    if (*at == ':' || strncmp (at, "：", 3) == 0)
      {
        g_autofree char *key = g_strndup (text, at - text);
        return news_field_find (key);
      }
  return NEWS_FIELD_NONE;
}

static gboolean
may_be_headline (const char *text)
{
  guint letters = 0;
  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    letters +=
        g_unichar_isalpha (g_utf8_get_char (at)) * (1 + g_unichar_iswide (g_utf8_get_char (at)));
  NewsDate date;
  return letters >= 4 && strlen (text) <= MAX_HEADLINE && !news_matches (LABEL, text)
         && !news_date_parse (text, "dmy", &date, NULL);
}

/* The paragraph that repeats the title property, else the most prominent, else the first. */
static int
find_headline (const NewsDocument *document)
{
  guint end = document->first_page ?: MIN (document->paragraphs->len, TOP_PARAGRAPHS);
  int best = -1;
  double needed = 0;
  for (guint i = 0; i < end; i++)
    {
      const NewsParagraph *paragraph = paragraph_at (document, i);
      if (strlen (paragraph->text) > MAX_HEADLINE && document->first_page == 0)
        break;
      if (strlen (paragraph->text) > MAX_HEADLINE)
        needed = MAX (needed, 1.15);
      if (!may_be_headline (paragraph->text))
        continue;
      if (document->title != NULL && g_ascii_strcasecmp (paragraph->text, document->title) == 0)
        return (int) i;
      if (paragraph->prominence > needed)
        {
          best = (int) i;
          needed = MAX (paragraph->prominence, 1) * 1.1;
        }
    }
  return best;
}

/* A date on a line of its own near the top, or one that ends a dateline. */
static gboolean
find_date (const NewsDocument *document, int headline, const char *order, NewsDate *date)
{
  for (guint i = 0; i < MIN (document->paragraphs->len, TOP_PARAGRAPHS); i++)
    {
      const char *text = paragraph_at (document, i)->text;
      gsize length = strlen (text);
      g_autofree char *start = news_text_shorten (text, DATELINE_REACH);
      gboolean is_date_line =
          length <= MAX_DATE_LINE && text[length - 1] != '.' && !g_str_has_suffix (text, "。");
      if ((int) i != headline && (is_date_line || news_matches (DATELINE_END, start))
          && news_date_find (start, strlen (start), order, date))
        return TRUE;
      if (length > MAX_HEADLINE)
        break;
    }
  return FALSE;
}

NewsRecord *
news_document_to_record (NewsDocument *document, const NewsInput *input)
{
  NewsRecord *record = g_steal_pointer (&document->record);
  gboolean has_headers =
      document->paragraphs->len > 0
      && news_paragraph_header (paragraph_at (document, 0)->text) != NEWS_FIELD_NONE;
  int headline = has_headers ? -1 : find_headline (document);
  if (headline >= 0)
    record->title = g_strdup (paragraph_at (document, headline)->text);
  else if (!has_headers && document->title != NULL && !news_matches (JUNK_TITLE, document->title))
    record->title = g_strdup (document->title);

  if (find_date (document, headline, news_settings_text (input->settings, "date.order"),
                 &record->date))
    record->date_from = g_strdup ("dateline");
  else
    record->date = document->created;

  g_autoptr (GString) text = g_string_new (NULL);
  for (guint i = 0; i < document->paragraphs->len; i++)
    if ((int) i != headline)
      g_string_append_printf (text, "%s\n\n", paragraph_at (document, i)->text);
  news_prose_fill (record, text->str, input->settings);
  return record;
}

gboolean
news_document_submit (NewsDocument *document, const NewsInput *input, NewsSink *sink,
                      GError **error)
{
  NewsSplit split = news_split_document (document, input, sink, error);
  if (split != NEWS_SPLIT_WHOLE)
    return split == NEWS_SPLIT_DONE;
  /* A scan is kept although nothing could be read from it, and its notes say so. */
  gboolean is_scan = document->paragraphs->len == 0 && document->record->notes != NULL;
  NewsRecord *record = news_document_to_record (document, input);
  return is_scan ? sink->add (sink, input, record, error)
                 : news_prose_add (input, sink, record, "", error);
}
