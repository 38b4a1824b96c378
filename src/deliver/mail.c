/* A plain-text mail through sendmail. Recipients are arguments, never read from the message, and
 * the one header with text from outside, the subject, is a single encoded line. */

#include "base/text.h"
#include "deliver/subscribe.h"
#include "deliver/ways.h"

#define MAX_SUBJECT_BYTES 200
#define MAX_LINE_BYTES 998 /* RFC 5322 */
#define WORD_BYTES 39      /* "Subject: " and one encoded word then fit RFC 2047's 76 columns */
#define BASE64_LINE_BYTES 57

static void
append_subject (GString *mail, const char *raw)
{
  g_autofree char *line = news_text_tidy_line (raw);
  g_autofree char *subject = news_text_shorten (line, MAX_SUBJECT_BYTES);
  g_string_append (mail, "Subject:");
  if (g_str_is_ascii (subject) && strstr (subject, "=?") == NULL)
    {
      g_string_append_printf (mail, " %s\n", subject);
      return;
    }
  for (const char *start = subject, *end = start; *start != '\0'; start = end)
    {
      while (*end != '\0' && g_utf8_next_char (end) - start <= WORD_BYTES)
        end = g_utf8_next_char (end);
      g_autofree char *word = g_base64_encode ((const guchar *) start, end - start);
      g_string_append_printf (mail, " =?UTF-8?B?%s?=\n", word);
    }
}

/* The subscription's name, the first headline, and how many more there are. */
static char *
subject_of (const NewsDelivery *delivery, GError **error)
{
  g_auto (NewsEntry) first = { 0 };
  if (!news_entry_load (delivery->store, roaring_bitmap_minimum (delivery->items), &first, error))
    return NULL;
  guint more = roaring_bitmap_get_cardinality (delivery->items) - 1;
  g_autofree char *title = news_text_shorten (first.title, MAX_SUBJECT_BYTES / 2);
  return g_strdup_printf (more > 0 ? "[%s] %s (+%u)" : "[%s] %s", delivery->subscription->name,
                          title, more);
}

static gboolean
has_long_line (const char *text, gsize size)
{
  gsize length = 0;
  for (gsize i = 0; i < size && length <= MAX_LINE_BYTES; i++)
    length = text[i] == '\n' ? 0 : length + 1;
  return length > MAX_LINE_BYTES;
}

static void
append_body (GString *mail, GBytes *body)
{
  gsize size;
  const char *text = g_bytes_get_data (body, &size);
  gboolean encoded = has_long_line (text, size);
  g_string_append_printf (mail,
                          "MIME-Version: 1.0\nContent-Type: text/plain; charset=utf-8\n"
                          "Content-Transfer-Encoding: %s\n\n",
                          encoded ? "base64" : "8bit");
  if (!encoded)
    g_string_append_len (mail, text, size);
  for (gsize done = 0; encoded && done < size; done += BASE64_LINE_BYTES)
    {
      g_autofree char *line =
          g_base64_encode ((const guchar *) text + done, MIN (size - done, BASE64_LINE_BYTES));
      g_string_append_printf (mail, "%s\n", line);
    }
}

/* With no sender set, sendmail adds the user's own. */
static gboolean
append_addresses (GString *mail, const char *header, const char *list, GError **error)
{
  if (*list == '\0')
    return TRUE;
  g_auto (GStrv) addresses = news_mail_addresses (list, error);
  if (addresses == NULL)
    return FALSE;
  g_autofree char *folded = g_strjoinv (",\n ", addresses);
  g_string_append_printf (mail, "%s: %s\n", header, folded);
  return TRUE;
}

static GBytes *
pack (const NewsDelivery *delivery, GError **error)
{
  const char *from = news_settings_text (news_store_settings (delivery->store), "subscribe.from");
  g_autoptr (GString) mail = g_string_new (NULL);
  g_autoptr (GBytes) body = news_delivery_text (delivery, error);
  g_autofree char *subject = body != NULL ? subject_of (delivery, error) : NULL;
  if (subject == NULL || !append_addresses (mail, "From", from, error)
      || !append_addresses (mail, "To", delivery->target, error))
    return NULL;
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *date = g_date_time_format (now, "%a, %d %b %Y %T %z");
  g_string_append_printf (mail, "Date: %s\n", date);
  append_subject (mail, subject);
  g_string_append_printf (mail, "Message-ID: <%s@newsfs.invalid>\nAuto-Submitted: auto-generated\n",
                          delivery->id);
  append_body (mail, body);
  return g_string_free_to_bytes (g_steal_pointer (&mail));
}

static gboolean
hand_to_sendmail (NewsDelivery *delivery, GBytes *mail, GError **error)
{
  g_auto (GStrv) addresses = news_mail_addresses (delivery->target, error);
  if (addresses == NULL)
    return FALSE;
  const char *set =
      news_settings_text (news_store_settings (delivery->store), "subscribe.sendmail");
  g_autofree char *in_path = g_find_program_in_path ("sendmail");
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  /* -i: a line with a single dot does not end the mail. */
  g_strv_builder_add_many (builder, *set != '\0' ? set : in_path ?: "/usr/sbin/sendmail", "-i", "--",
                           NULL);
  g_strv_builder_addv (builder, (const char **) addresses);
  g_auto (GStrv) argv = g_strv_builder_end (builder);
  return news_run_program (argv, NULL, mail, error);
}

const NewsCarrier news_carrier_mail = { pack, hand_to_sendmail };
