/* libmagic needs 200 microseconds for the binary tests that a text fails, and milliseconds for its
 * text tests. So it is asked only about what is not plainly text, and the first characters of a
 * text choose among markup, JSON and prose. */
#include "ingest/read/sniff.h"

#include "base/text.h"
#include "ingest/read/match.h"
#include "ingest/read/reader.h"

#include <magic.h>
#include <string.h>

/* Enough to see past an MP3's cover art. Only the pages that a test touches are read. */
#define MAGIC_WINDOW ((gsize) 16 << 20)

static GMutex magic_lock;
static magic_t magic; /* under magic_lock */

gboolean
news_read_prepare (GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&magic_lock);
  if (magic != NULL)
    return TRUE;
  magic = magic_open (MAGIC_MIME_TYPE | MAGIC_NO_CHECK_COMPRESS | MAGIC_NO_CHECK_ELF
                      | MAGIC_NO_CHECK_TEXT | MAGIC_NO_CHECK_ENCODING | MAGIC_NO_CHECK_JSON
                      | MAGIC_NO_CHECK_CSV);
  if (magic != NULL && magic_load (magic, NULL) == 0)
    return TRUE;
  news_fail (error, NEWS_ERROR_FAILED, "Cannot load libmagic's database: %s",
             magic != NULL ? magic_error (magic) : "out of memory");
  g_clear_pointer (&magic, magic_close);
  return FALSE;
}

static gboolean
ask_magic (const void *data, gsize size, NewsSniff *sniff, GError **error)
{
  if (!news_read_prepare (error))
    return FALSE;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&magic_lock);
  const char *type = magic_buffer (magic, data, MIN (size, MAGIC_WINDOW));
  g_strlcpy (sniff->mime_type, type != NULL ? type : "application/octet-stream",
             sizeof sniff->mime_type);
  return TRUE;
}

/* Without a branch, so that the compiler tests 16 bytes at a time. */
static gsize
count_controls (const guchar *bytes, gsize size)
{
  gsize count = 0;
  gsize at = 0;
  for (; at + 64 <= size; at += 64)
    {
      guchar in_run = 0;
      for (int i = 0; i < 64; i++)
        in_run += (bytes[at + i] < ' ') & ((guchar) (bytes[at + i] - '\t') > '\r' - '\t');
      count += in_run;
    }
  for (; at < size; at++)
    count += bytes[at] < ' ' && !g_ascii_isspace (bytes[at]);
  return count;
}

static void
keep_head (NewsSniff *sniff, const char *text, gsize size)
{
  const char *end = text + size;
  if (size >= 3 && memcmp (text, "\ufeff", 3) == 0)
    text += 3;
  while (text < end && g_ascii_isspace (*text))
    text++;
  gsize length = MIN (end - text, NEWS_HEAD_SIZE);
  memcpy (sniff->head, text, length);
  sniff->head[length] = '\0';
}

static gboolean
has_wide_mark (const char *bytes, gsize size)
{
  return size >= 4
         && (memcmp (bytes, "\xff\xfe", 2) == 0 || memcmp (bytes, "\xfe\xff", 2) == 0
             || memcmp (bytes, "\0\0\xfe\xff", 4) == 0);
}

static gboolean
is_html_tag (const char *name)
{
  return news_is_listed (name, strcspn (name, " \t\r\n/>"),
                         "html|head|body|meta|title|link|script|div|p|article|h1|h2|main|table|"
                         "span|a|section|base|style|font|center");
}

/* By the doctype or the first element. */
static const char *
type_of_markup (const char *head)
{
  for (const char *at = head; at != NULL; at = strchr (at + 1, '<'))
    if (g_ascii_strncasecmp (at, "<!doctype html", 14) == 0 || is_html_tag (at + 1))
      return "text/html";
    else if (g_str_has_prefix (at, "<!--"))
      {
        at = strstr (at, "-->");
        if (at == NULL)
          return g_str_has_prefix (head, "<?xml") ? "text/xml" : "text/html";
      }
    else if (at[1] != '?' && at[1] != '!')
      /* "<Exclusive> Mayor resigns" is prose. */
      return at != head || strstr (at, "</") != NULL || strstr (at, "=") != NULL ? "text/xml"
                                                                                 : "text/plain";
  return "text/xml";
}

/* "[Video] Mayor resigns" and "{Draft} …" are prose. */
static gboolean
opens_json (const char *head)
{
  char second = head[1 + strspn (head + 1, " \t\r\n")];
  if (*head == '{')
    return second == '"' || second == '\'' || second == '}' || second == '/' || second == '\0';
  return second == '{' || second == ']' || second == '[' || second == '\0';
}

static const char *
type_of_text (const char *head)
{
  if (*head == '<' && (g_ascii_isalpha (head[1]) || head[1] == '!' || head[1] == '?'))
    return type_of_markup (head);
  if ((*head == '{' || *head == '[') && opens_json (head))
    return "application/json";
  return "text/plain";
}

gboolean
news_sniff (const void *data, gsize size, NewsSniff *sniff, GError **error)
{
  gsize window = MIN (size, NEWS_HEAD_SIZE);
  g_autofree char *wide =
      has_wide_mark (data, size) ? news_text_decode (data, window, NULL, NULL) : NULL;
  keep_head (sniff, wide != NULL ? wide : data, wide != NULL ? strlen (wide) : size);

  gsize controls = wide != NULL ? 0 : count_controls (data, window);
  /* PDF, PostScript and RTF can begin with any amount of plain ASCII. */
  sniff->is_text = controls == 0 && *sniff->head != '%' && !g_str_has_prefix (sniff->head, "{\\");
  if (!sniff->is_text)
    {
      if (!ask_magic (data, size, sniff, error))
        return FALSE;
      sniff->is_text = g_str_equal (sniff->mime_type, "application/octet-stream")
                       && controls <= 1 + window / 32 && memchr (data, 0, window) == NULL;
    }
  if (sniff->is_text)
    g_strlcpy (sniff->mime_type, type_of_text (sniff->head), sizeof sniff->mime_type);
  return TRUE;
}
