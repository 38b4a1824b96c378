#include "ingest/worker/protocol.h"

void
news_put_text (GString *out, const char *text)
{
  /* The terminator tells an empty text from none. */
  news_put_run (out, text, text != NULL ? strlen (text) + 1 : 0);
}

char *
news_cursor_text (NewsCursor *cursor)
{
  NewsCursor run = news_cursor_run (cursor);
  gsize size = news_cursor_left (&run);
  return size > 0 ? g_utf8_make_valid ((const char *) run.next, size - 1) : NULL;
}

void
news_put_error (GString *out, const GError *error)
{
  news_put_text (out, error != NULL ? error->message : NULL);
  if (g_error_matches (error, G_FILE_ERROR, G_FILE_ERROR_NOSPC))
    news_put_number (out, NEWS_ERROR_FULL);
  else if (error != NULL)
    news_put_number (out, error->domain == NEWS_ERROR ? error->code : NEWS_ERROR_INVALID);
}

GError *
news_cursor_error (NewsCursor *cursor)
{
  g_autofree char *message = news_cursor_text (cursor);
  return message != NULL ? g_error_new_literal (NEWS_ERROR, news_cursor_number (cursor), message)
                         : NULL;
}

void
news_put_description (GString *out, const NewsInput *input)
{
  news_put_text (out, input->name);
  news_put_text (out, input->format);
  news_put_text (out, input->charset);
  news_put_text (out, input->url);
  news_put_text (out, input->date_order);
  news_put_text (out, input->note);
  news_put_number (out, input->first_line);
  news_put_number (out, input->depth);
  news_put_number (out, input->accept_incomplete);
  news_put_number (out, input->describe_only);
  news_put_number (out, input->splitting);
}

void
news_cursor_description (NewsCursor *cursor, NewsInput *input)
{
  input->name = news_cursor_text (cursor);
  input->format = news_cursor_text (cursor);
  input->charset = news_cursor_text (cursor);
  input->url = news_cursor_text (cursor);
  input->date_order = news_cursor_text (cursor);
  input->note = news_cursor_text (cursor);
  input->first_line = news_cursor_number (cursor);
  input->depth = news_cursor_number (cursor);
  input->accept_incomplete = news_cursor_number (cursor);
  input->describe_only = news_cursor_number (cursor);
  input->splitting = news_cursor_number (cursor);
  cursor->damaged |= input->name == NULL;
}

void
news_input_clear (NewsInput *input)
{
  g_free ((char *) input->name);
  g_free ((char *) input->format);
  g_free ((char *) input->charset);
  g_free ((char *) input->url);
  g_free ((char *) input->date_order);
  g_free ((char *) input->note);
  g_clear_pointer (&input->bytes, g_bytes_unref);
  *input = (NewsInput){ 0 };
}

GBytes *
news_map_file (int fd, GError **error)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new_from_fd (fd, FALSE, error);
  return file != NULL ? g_mapped_file_get_bytes (file) : NULL;
}

GBytes *
news_map_path (const char *path, GError **error)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, error);
  return file != NULL ? g_mapped_file_get_bytes (file) : NULL;
}
