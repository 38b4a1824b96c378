/* A page saved as one file (RFC 2557). Its first HTML part is the page. The message's own Date is
 * the day on which it was saved, so that is never the story's. */
#include "ingest/read/container/mime.h"
#include "ingest/read/page/html.h"
#include "ingest/read/readers.h"

#include <string.h>

static gboolean
accepts_mhtml (const NewsInput *input)
{
  const char *head = input->head;
  if (head == NULL)
    return FALSE;
  gboolean is_saved =
      g_str_has_prefix (head, "From: <Saved by") || g_str_has_prefix (head, "From: \"Saved by")
      || (g_str_has_prefix (head, "MIME-Version:") && strstr (head, "\nFrom:") == NULL);
  return (is_saved || news_input_has_extension (input, "mht|mhtml"))
         && strcasestr (head, "multipart/related") != NULL;
}

static void
keep_first_page (G_GNUC_UNUSED GMimeObject *parent, GMimeObject *part, void *data)
{
  GMimePart **page = data;
  if (*page == NULL && GMIME_IS_PART (part) && g_mime_part_get_content (GMIME_PART (part)) != NULL
      && g_mime_content_type_is_type (g_mime_object_get_content_type (part), "text", "html"))
    *page = GMIME_PART (part);
}

static NewsRecord *
read_part (const NewsInput *input, GMimePart *part, GError **error)
{
  g_autoptr (GBytes) bytes = news_mime_content (GMIME_OBJECT (part));
  const char *location = g_mime_part_get_content_location (part);

  NewsInput page = *input;
  page.bytes = bytes;
  page.charset = g_mime_object_get_content_type_parameter (GMIME_OBJECT (part), "charset");
  if (location != NULL && g_str_has_prefix (location, "http"))
    page.url = location;
  return news_page_to_record (&page, error);
}

static gboolean
read_mhtml (const NewsInput *input, NewsSink *sink, GError **error)
{
  gsize size = 0;
  const char *data = g_bytes_get_data (input->bytes, &size);
  gsize end = size;
  while (end > 2 && g_ascii_isspace (data[end - 1]))
    end--;
  if (!input->accept_incomplete && end > 2 && memcmp (data + end - 2, "--", 2) != 0)
    return news_fail (error, NEWS_ERROR_INCOMPLETE,
                      "The saved page breaks off before its last part ends");

  g_autoptr (GMimeMessage) message = news_mime_parse (input->bytes);
  GMimePart *part = NULL;
  if (message != NULL)
    g_mime_message_foreach (message, keep_first_page, &part);
  if (part == NULL)
    return news_fail (error, NEWS_ERROR_INVALID, "The saved page has no HTML part");
  NewsRecord *record = read_part (input, part, error);
  return record != NULL && sink->add (sink, input, record, error);
}

const NewsReader news_reader_mhtml = { "mhtml", accepts_mhtml, read_mhtml };
