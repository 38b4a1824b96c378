/* PDF, by Poppler. A page with pictures and next to no text is a scan, and is read by OCR. */
#include <math.h>
#include <poppler.h>
#include <string.h>

#include "base/text.h"
#include "ingest/read/document/newspaper.h"
#include "ingest/read/document/ocr.h"
#include "ingest/read/document/pdf.h"
#include "ingest/read/document/scan.h"
#include "ingest/read/split/download.h"

enum
{
  MAX_PAGES = 20000,
  /* A small file could show one picture on every page, and keep a reader busy for hours. */
  FREE_OCR_PAGES = 500,
  LEAST_SCAN_SIZE = 2048,
  OCR_DPI = 250,
  MAX_OCR_PIXELS = 40 * 1000 * 1000,
  END_WINDOW = 4096,
  OVERPRINT_REACH = 40, /* characters */
};

/* Only newer versions of Poppler declare these for its own types. */
typedef PopplerDocument Pdf;
typedef PopplerPage Page;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Pdf, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Page, g_object_unref)

typedef struct
{
  GArray *lines;
  const char *languages;
  gsize most_scans;
  NewsOcr *ocr;
  guint scans;
  guint scans_read;
} Reading;

/* Some programs make bold type by printing a phrase twice. */
static gboolean
is_overprint (const gunichar *characters, const PopplerRectangle *boxes, glong index)
{
  const PopplerRectangle *box = &boxes[index];
  double reach = (box->x2 - box->x1) / 5;

  for (glong i = MAX (index - OVERPRINT_REACH, 0); i < index; i++)
    if (characters[i] == characters[index] && fabs (boxes[i].x1 - box->x1) < reach
        && fabs (boxes[i].y2 - box->y2) < reach)
      return TRUE;
  return FALSE;
}

/* Whether a character is not where the one before it would have it go on. */
static gboolean
jumps (const PopplerRectangle *box)
{
  double height = box[-1].y2 - box[-1].y1;
  return fabs (box->y2 - box[-1].y2) > 0.6 * height || box->x1 - box[-1].x1 > 3 * height;
}

/* Poppler gives one box for each character of @text. It gives the row of a table as one line, and
 * takes columns of text for a table if they begin at one height. */
static void
add_lines (PopplerPage *page, const char *text, gboolean cuts_rows, GArray *lines)
{
  g_autofree PopplerRectangle *boxes = NULL;
  guint n_boxes = 0;
  glong count = 0;
  poppler_page_get_text_layout (page, &boxes, &n_boxes);
  g_autofree gunichar *characters = g_utf8_to_ucs4_fast (text, -1, &count);
  count = MIN (count, (glong) n_boxes);
  for (glong i = 0; i < count; i += i < count && characters[i] == '\n')
    {
      g_autoptr (GString) words = g_string_new (NULL);
      NewsLine line = { .page = poppler_page_get_index (page),
                        .left = boxes[i].x1,
                        .right = boxes[i].x1,
                        .bottom = boxes[i].y2 };
      poppler_page_get_size (page, &line.page_width, &line.page_height);
      glong first = i;
      for (; i < count && characters[i] != '\n' && !(cuts_rows && i > first && jumps (&boxes[i]));
           i++)
        {
          double height = boxes[i].y2 - boxes[i].y1;
          line.size += height;
          if (is_overprint (characters, boxes, i))
            continue;
          if (fabs (boxes[i].x1 - line.right) > height * 0.7)
            g_string_append_c (words, ' ');
          g_string_append_unichar (words, characters[i]);
          line.right = boxes[i].x2;
        }
      line.size /= (double) MAX (i - first, 1);
      news_lines_add (lines, line, words->str, words->len);
    }
}

static void
add_text (PopplerPage *page, const char *text, GArray *lines)
{
  guint first = lines->len;
  add_lines (page, text, FALSE, lines);
  if (!news_lines_have_headline (lines, first))
    return;
  guint end = lines->len;
  g_autoptr (GArray) cut = news_lines_new ();
  add_lines (page, text, TRUE, cut);
  if (news_lines_take_stories (lines, cut))
    g_array_remove_range (lines, first, end - first);
}

static void
recognise (PopplerPage *page, Reading *reading)
{
  double width, height;
  poppler_page_get_size (page, &width, &height);
  double scale = MIN (OCR_DPI / 72.0, sqrt (MAX_OCR_PIXELS / MAX (width * height, 1)));
  NewsPageImage image = { .width = (int) CLAMP (width * scale, 1, G_MAXINT16),
                          .height = (int) CLAMP (height * scale, 1, G_MAXINT16),
                          .scale = scale };
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, image.width, image.height);
  cairo_t *pen = cairo_create (surface);
  cairo_set_source_rgb (pen, 1, 1, 1);
  cairo_paint (pen);
  cairo_scale (pen, scale, scale);
  poppler_page_render (page, pen);
  cairo_destroy (pen);
  cairo_surface_flush (surface);
  image.pixels = cairo_image_surface_get_data (surface);
  image.stride = cairo_image_surface_get_stride (surface);
  guint first = reading->lines->len;
  if (image.pixels != NULL)
    news_ocr_read (reading->ocr, &image, poppler_page_get_index (page), reading->lines);
  news_scan_remove_stamps (page, reading->lines, first);
  cairo_surface_destroy (surface);
}

static void
read_page (PopplerPage *page, Reading *reading)
{
  g_autofree char *text = poppler_page_get_text (page);
  gboolean is_scan = news_page_may_be_scan (page, text);
  if (is_scan && reading->scans++ == 0)
    reading->ocr = news_ocr_new (reading->languages);
  guint before = reading->lines->len;
  if (is_scan && reading->ocr != NULL && reading->scans <= reading->most_scans)
    recognise (page, reading);
  if (reading->lines->len > before)
    reading->scans_read++;
  else if (text != NULL)
    add_text (page, text, reading->lines);
}

static void
add_notes (NewsRecord *record, const Reading *reading)
{
  if (reading->scans_read > 0)
    news_texts_add (&record->notes, "read by OCR");
  if (reading->lines->len == 0)
    news_texts_add (&record->notes, "no text");
  if (reading->scans > 0 && reading->ocr == NULL)
    news_texts_add (&record->notes, "scanned pages were not read: that needs tesseract and a "
                                    "language named in ocr.languages");
  else if (reading->scans > reading->most_scans)
    news_texts_add (&record->notes,
                    "some scanned pages were not read: there are too many for a file of this size");
  g_autofree char *missing =
      reading->ocr != NULL ? news_ocr_missing_language (reading->ocr, reading->languages) : NULL;
  g_autofree char *note =
      missing != NULL
          ? g_strdup_printf ("OCR lacked the language %s, which is not installed", missing)
          : NULL;
  if (note != NULL)
    news_texts_add (&record->notes, note);
}

static void
read_properties (PopplerDocument *pdf, NewsDocument *document)
{
  g_autofree char *title = poppler_document_get_title (pdf);
  document->title = news_text_tidy_line (title);
  g_autoptr (GDateTime) created = poppler_document_get_creation_date_time (pdf);
  if (created != NULL && g_date_time_to_unix (created) > 0)
    document->created =
        news_date_from_unix (g_date_time_to_unix (created),
                             (int) (g_date_time_get_utc_offset (created) / G_USEC_PER_SEC));
}

static PopplerDocument *
open_pdf (const NewsInput *input, GError **error)
{
  gsize size;
  const char *data = g_bytes_get_data (input->bytes, &size);
  while (size > 0 && data[size - 1] == '\0')
    size--;
  gsize window = MIN (size, END_WINDOW);
  if (!input->accept_incomplete && memmem (data + size - window, window, "%%EOF", 5) == NULL)
    {
      news_fail (error, NEWS_ERROR_INCOMPLETE, "The PDF is cut short: it has no end mark");
      return NULL;
    }
  g_autoptr (GError) fault = NULL;
  PopplerDocument *pdf = poppler_document_new_from_bytes (input->bytes, NULL, &fault);
  if (g_error_matches (fault, POPPLER_ERROR, POPPLER_ERROR_ENCRYPTED))
    news_fail (error, NEWS_ERROR_UNSUPPORTED, "The PDF is locked with a password");
  else if (pdf == NULL)
    news_fail (error, NEWS_ERROR_INVALID, "The PDF is damaged: %s", fault->message);
  return pdf;
}

/* The short lines of a download's headers must not be run together. */
static gboolean
is_download (const GArray *lines)
{
  g_autoptr (GString) text = g_string_new (NULL);
  for (guint i = 0; i < lines->len; i++)
    g_string_append_c (g_string_append (text, g_array_index (lines, NewsLine, i).text), '\n');
  return news_download_has_sign (text->str);
}

gboolean
news_pdf_read (const NewsInput *input, NewsSink *sink, GError **error)
{
  g_autoptr (Pdf) pdf = open_pdf (input, error);
  if (pdf == NULL)
    return FALSE;
  int pages = poppler_document_get_n_pages (pdf);
  if (pages > MAX_PAGES)
    return news_fail (error, NEWS_ERROR_LIMIT, "The PDF has %d pages, past the limit of %d", pages,
                      MAX_PAGES);
  if (pages == 0)
    return news_fail (error, NEWS_ERROR_INVALID, "The PDF is damaged: it has no pages");

  g_autoptr (GArray) lines = news_lines_new ();
  Reading reading = { lines, news_settings_text (input->settings, "ocr.languages"),
                      FREE_OCR_PAGES + g_bytes_get_size (input->bytes) / LEAST_SCAN_SIZE };
  for (int i = 0; i < pages; i++)
    {
      g_autoptr (Page) page = poppler_document_get_page (pdf, i);
      if (page != NULL)
        read_page (page, &reading);
      news_sink_alive (sink);
    }

  g_autoptr (NewsDocument) document = news_document_new ("pdf");
  read_properties (pdf, document);
  document->has_one_column = is_download (lines);
  news_lines_to_paragraphs (lines, document);
  add_notes (document->record, &reading);
  g_clear_pointer (&reading.ocr, news_ocr_free);
  return news_document_submit (document, input, sink, error);
}
