/* A mailbox. Each message is deferred as a slice of the file, so any size streams. Those
 * that are marked as deleted are passed over. */
#include <string.h>

#include "ingest/read/container/mime.h"
#include "ingest/read/readers.h"

/* Returns: the start of the next line, or NULL if there is none within a header's length. */
static const char *
next_line (const char *line, const char *end)
{
  const char *newline = memchr (line, '\n', MIN (end - line, NEWS_MIME_MAX_LINE));
  return newline != NULL ? newline + 1 : NULL;
}

/* Thunderbird may follow a separator with an older one, quoted. */
static const char *
skip_quoted_separators (const char *line, const char *end)
{
  while (line != NULL && end - line > 6 && memcmp (line, ">From ", 6) == 0)
    line = next_line (line, end);
  return line;
}

/* A body's line may begin "From " where the mailer did not quote it, but a separator has a time in
 * it, or nothing more at all, and a header after it. */
static gboolean
is_separator (const char *line, const char *end)
{
  const char *next = next_line (line, end);
  if (next == NULL || next - line < 6 || memcmp (line, "From ", 5) != 0)
    return FALSE;
  const char *colon = memchr (line, ':', next - line);
  gboolean has_time = colon != NULL && g_ascii_isdigit (colon[-1]) && g_ascii_isdigit (colon[1]);
  gboolean is_bare = line[5] == '\r' || line[5] == '\n';
  const char *name = has_time || is_bare ? skip_quoted_separators (next, end) : NULL;
  if (name == NULL)
    return FALSE;
  for (next = name; next < end && (g_ascii_isalnum (*next) || *next == '-');)
    next++;
  return next > name && next < end && *next == ':';
}

static const char *
find_separator (const char *at, const char *end)
{
  while ((at = memmem (at, end - at, "\nFrom ", 6)) != NULL && !is_separator (at + 1, end))
    at++;
  return at != NULL ? at + 1 : end;
}

/* Returns: (transfer full): the message, with ">From " at the start of its lines unquoted. */
static GBytes *
cut_message (GBytes *mailbox, const char *start, const char *end)
{
  const char *quoted = memmem (start, end - start, "\n>From ", 7);
  const char *data = g_bytes_get_data (mailbox, NULL);
  if (quoted == NULL)
    return g_bytes_new_from_bytes (mailbox, start - data, end - start);
  GString *message = g_string_new (NULL);
  for (; quoted != NULL; quoted = memmem (start, end - start, "\n>From ", 7))
    {
      g_string_append_len (message, start, quoted + 1 - start);
      start = quoted + 2;
    }
  return g_string_free_to_bytes (g_string_append_len (message, start, end - start));
}

static gboolean
read_mbox (const NewsInput *input, NewsSink *sink, GError **error)
{
  g_autoptr (GBytes) mailbox = news_mime_with_newlines (input->bytes);
  gsize size;
  const char *data = g_bytes_get_data (mailbox, &size), *end = data + size;
  const char *at = memmem (data, size, "From ", 5);
  if (at == NULL)
    return news_fail (error, NEWS_ERROR_INVALID,
                      "The mailbox is not in an encoding that mail uses");
  if (end[-1] != '\n' && size % 4096 == 0 && !input->accept_incomplete)
    return news_fail (error, NEWS_ERROR_INCOMPLETE, "The mailbox breaks off inside a line");
  gboolean has_mail = FALSE;
  for (guint number = 1; at < end && (at = memchr (at, '\n', end - at)) != NULL; number++)
    {
      const char *start = skip_quoted_separators (at + 1, end) ?: at + 1;
      at = find_separator (start, end);
      g_autoptr (GBytes) bytes = cut_message (mailbox, start, at);
      if (news_mime_is_deleted (bytes))
        continue;
      has_mail = TRUE;
      g_autofree char *name = g_strdup_printf ("%s/%u.eml", input->name, number);
      NewsInput message = news_input_member (input, name, bytes);
      message.format = news_reader_mail.name;
      if (!sink->defer (sink, &message, error))
        return FALSE;
    }
  return has_mail
         || news_fail (error, NEWS_ERROR_INVALID,
                       "All the mail in the mailbox is marked as deleted");
}

static gboolean
accepts (const NewsInput *input)
{
  if (input->head == NULL || !g_str_has_prefix (input->head, "From "))
    return FALSE;
  g_autoptr (GBytes) head = g_bytes_new_static (input->head, strlen (input->head));
  g_autoptr (GBytes) lines = news_mime_with_newlines (head);
  const char *start = g_bytes_get_data (lines, NULL);
  return is_separator (start, start + g_bytes_get_size (lines));
}

const NewsReader news_reader_mbox = { "mbox", accepts, read_mbox };
