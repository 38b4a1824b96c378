/* One e-mail message, by GMime. Its text is one story and each attachment is read as a file of its
 * own. They share an event, and the mail's date and sender stand in for any that they lack. */
#include <string.h>

#include "base/photo-size.h"
#include "base/text.h"
#include "ingest/read/container/forward.h"
#include "ingest/read/container/mime.h"
#include "ingest/read/draft.h"
#include "ingest/read/html-text.h"
#include "ingest/read/match.h"
#include "ingest/read/readers.h"

typedef struct
{
  NewsSink sink; /* given to the attachments' readers */
  const NewsInput *input;
  NewsDate date;
  const char *sender;
  const char *group;
  GString *text;
  GPtrArray *attachments; /* GMimeObject, borrowed */
  gboolean is_forward;    /* by its subject */
  NewsForward *forward;
} Mail;

static gboolean
has_type (GMimeObject *object, const char *type, const char *subtype)
{
  return g_mime_content_type_is_type (g_mime_object_get_content_type (object), type, subtype);
}

static const char *
file_name_of (GMimeObject *object)
{
  return GMIME_IS_PART (object) ? g_mime_part_get_filename (GMIME_PART (object)) : NULL;
}

/* Newsletters pad the line that a mail program previews with characters that do not show. */
static char *
without_padding (const char *text)
{
  if (strstr (text, "\u034f") == NULL && strstr (text, "\u200c") == NULL)
    return g_strdup (text);
  GRegex *padding = news_regex (
      "(?:\\h*+[\\x{34f}\\x{ad}\\x{200b}-\\x{200d}\\x{feff}]){3,}+|\\x{34f}(?=\\s|$)", 0);
  return g_regex_replace_literal (padding, text, -1, 0, " ", 0, NULL) ?: g_strdup (text);
}

static void
add_text (Mail *mail, GMimeObject *part)
{
  g_autoptr (GBytes) bytes = news_mime_content (part);
  if (g_bytes_get_size (bytes) == 0)
    return;
  g_autofree char *decoded =
      news_text_decode (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes),
                        g_mime_object_get_content_type_parameter (part, "charset"), NULL);
  if (decoded == NULL)
    {
      g_ptr_array_add (mail->attachments, part);
      return;
    }
  gboolean is_html = has_type (part, "text", "html");
  if (is_html)
    news_text_replace (&decoded, news_html_to_text (decoded) ?: g_strdup (""));
  g_autofree char *shown = without_padding (decoded);
  char *forwarded = mail->forward->from == NULL
                        ? news_forward_unwrap (shown, mail->is_forward, mail->forward)
                        : NULL;
  if (forwarded != NULL)
    news_text_replace (&shown, forwarded);
  g_autofree char *text = is_html ? news_text_tidy_body (shown) : news_draft_unwrap (shown);
  if (text != NULL)
    g_string_append_printf (mail->text, "%s\n\n", text);
}

static gboolean
is_decoration (GMimeObject *part)
{
  if (strstr (g_mime_content_type_get_media_subtype (g_mime_object_get_content_type (part)),
              "signature")
      || has_type (part, "text", "vcard") || has_type (part, "text", "x-vcard"))
    return TRUE;
  if (!GMIME_IS_PART (part) || !has_type (part, "image", "*")
      || g_mime_object_get_content_id (part) == NULL
      || g_mime_part_is_attachment (GMIME_PART (part)))
    return FALSE;
  g_autoptr (GBytes) bytes = news_mime_content (part);
  return g_bytes_get_size (bytes) < NEWS_SURE_PHOTO_SIZE && !news_is_photo (bytes);
}

/* GMime bounds the nesting. */
static void
walk (Mail *mail, GMimeObject *object)
{
  if (GMIME_IS_MULTIPART (object))
    {
      /* Alternatives run from the plainest to the richest, and the plain one is often a stub. */
      gboolean is_choice = has_type (object, "multipart", "alternative");
      int count = g_mime_multipart_get_count (GMIME_MULTIPART (object));
      gsize before = mail->text->len;
      for (int i = 0; i < count && !(is_choice && mail->text->len > before); i++)
        walk (mail,
              g_mime_multipart_get_part (GMIME_MULTIPART (object), is_choice ? count - 1 - i : i));
    }
  else if ((has_type (object, "text", "plain") || has_type (object, "text", "html"))
           && GMIME_IS_PART (object) && file_name_of (object) == NULL
           && !g_mime_part_is_attachment (GMIME_PART (object)))
    add_text (mail, object);
  else if (!is_decoration (object))
    g_ptr_array_add (mail->attachments, object);
}

static gboolean
add_attached (NewsSink *sink, const NewsInput *input, NewsRecord *record, GError **error)
{
  Mail *mail = (Mail *) sink;
  news_texts_add (&record->groups, mail->group);
  news_draft_offer (&record->source, g_strdup (mail->sender));
  if (record->date.day == 0)
    record->date = mail->date;
  if (record->original == NULL)
    record->original = g_bytes_ref (input->bytes);
  return sink->outer->add (sink->outer, input, record, error);
}

/* Read here and now, since another process would not know the mail. */
static gboolean
read_attached (NewsSink *sink, const NewsInput *input, GError **error)
{
  g_autoptr (GError) fault = NULL;
  if (news_read (input, sink, &fault))
    return TRUE;
  if (fault->domain == NEWS_ERROR && fault->code >= NEWS_ERROR_INVALID
      && fault->code <= NEWS_ERROR_LIMIT)
    return sink->refuse (sink, input->name, 0, input->bytes, fault->message, error);
  g_propagate_error (error, g_steal_pointer (&fault));
  return FALSE;
}

static gboolean
read_attachment (Mail *mail, guint index, GError **error)
{
  GMimeObject *part = mail->attachments->pdata[index];
  g_autofree char *given = news_text_tidy_line (file_name_of (part));
  if (given == NULL || given[strspn (given, ".")] == '\0')
    news_text_replace (&given, g_strdup_printf ("attachment-%u", index + 1));
  g_autofree char *name =
      g_strconcat (mail->input->name, "/", g_strdelimit (given, "/\\", '_'), NULL);
  g_autoptr (GBytes) bytes = news_mime_content (part);
  NewsInput attached = news_input_member (mail->input, name, bytes);
  attached.format = GMIME_IS_MESSAGE_PART (part) ? news_reader_mail.name : NULL;
  attached.charset = g_mime_object_get_content_type_parameter (part, "charset");
  return read_attached (&mail->sink, &attached, error);
}

/* The sender's name, or else the domain of the address. */
static char *
sender_of (InternetAddressList *senders)
{
  if (internet_address_list_length (senders) == 0)
    return NULL;
  InternetAddress *sender = internet_address_list_get_address (senders, 0);
  char *name = news_text_tidy_line (internet_address_get_name (sender));
  if (name != NULL || !INTERNET_ADDRESS_IS_MAILBOX (sender))
    return name;
  const char *address = internet_address_mailbox_get_addr (INTERNET_ADDRESS_MAILBOX (sender));
  const char *at = strrchr (address, '@');
  return news_text_tidy_line (at != NULL ? at + 1 : address);
}

static char *
headline_of (const char *subject)
{
  return subject != NULL ? news_text_tidy_line (subject + news_forward_prefix (subject)) : NULL;
}

/* Outlook writes "Name [mailto:address]", and a name may have a comma and no quotes. */
static char *
forwarded_sender (const char *from)
{
  g_autofree char *name = g_strndup (from, strcspn (from, "<["));
  if (strchr (name, '@') == NULL && *g_strstrip (g_strdelimit (name, "\"*", ' ')) != '\0')
    return g_steal_pointer (&name);
  const char *domain = strchr (from, '@');
  return domain != NULL ? g_strndup (domain + 1, strcspn (domain + 1, " >]\"")) : NULL;
}

/* The story is the forwarded mail's, and the forwarder's remark is a comment on it. */
static void
take_forwarded (NewsRecord *record, NewsForward *forward, const NewsInput *input)
{
  char *title = headline_of (forward->subject), *sender = forwarded_sender (forward->from);
  if (title != NULL)
    news_text_replace (&record->title, title);
  if (sender != NULL)
    news_text_replace (&record->source, sender);
  record->comments = g_steal_pointer (&forward->remark);
  record->date = (NewsDate){ 0 };
  g_clear_pointer (&record->date_from, g_free);
  news_draft_offer_date (record, forward->date, input);
}

/* A multipart message ends with its boundary and two dashes. */
static gboolean
is_cut_short (GMimeObject *body, GBytes *bytes)
{
  const char *boundary = body != NULL && GMIME_IS_MULTIPART (body)
                             ? g_mime_object_get_content_type_parameter (body, "boundary")
                             : NULL;
  g_autofree char *end = g_strconcat ("--", boundary, "--", NULL);
  return boundary != NULL
         && memmem (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), end, strlen (end))
                == NULL;
}

static gboolean
read_mail (const NewsInput *input, NewsSink *sink, GError **error)
{
  /* A mailbox has sifted its messages, and an attached one was sent on purpose. */
  if (input->format == NULL && news_mime_is_deleted (input->bytes))
    return news_fail (error, NEWS_ERROR_INVALID, "Its mail program has marked the mail as deleted");
  g_autoptr (GMimeMessage) message = news_mime_parse (input->bytes);
  if (message == NULL)
    return news_fail (error, NEWS_ERROR_INVALID, "The mail is damaged: its headers cannot be read");
  GMimeObject *body = g_mime_message_get_mime_part (message);
  if (!input->accept_incomplete && input->depth == 0 && is_cut_short (body, input->bytes))
    return news_fail (error, NEWS_ERROR_INCOMPLETE,
                      "The mail is cut short: its last part has no end");

  g_autoptr (NewsRecord) record = news_record_new (NEWS_TYPE_TEXT);
  record->extension = g_strdup ("eml");
  const char *subject = g_mime_message_get_subject (message);
  record->title = headline_of (subject);
  record->id = news_text_tidy_line (g_mime_message_get_message_id (message));
  news_draft_offer_date (record, g_mime_object_get_header (GMIME_OBJECT (message), "Date"), input);

  record->source = sender_of (g_mime_message_get_from (message));
  g_auto (NewsForward) forward = { 0 };
  g_autofree char *digest = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, input->bytes);
  g_autofree char *group = g_strconcat ("mail:", digest, NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GPtrArray) attachments = g_ptr_array_new ();
  Mail mail = { news_sink_before (sink, add_attached),
                input,
                .group = group,
                .text = text,
                .attachments = attachments,
                .is_forward = news_forward_prefix (subject ?: "") > 0,
                .forward = &forward };
  mail.sink.defer = read_attached;
  if (body != NULL)
    walk (&mail, body);
  if (forward.from != NULL)
    take_forwarded (record, &forward, input);
  g_autofree char *sender = g_strdup (record->source);
  mail.sender = sender;
  mail.date = record->date;

  record->body = news_text_tidy_body (text->str);
  if (attachments->len > 0)
    {
      news_texts_add (&record->groups, group);
      news_draft_offer (&record->title, news_text_tidy_line (file_name_of (attachments->pdata[0])
                                                                 ?: "(no subject)"));
    }
  /* A mail that only passes another on is no story beside it. */
  gboolean is_wrapper = record->body == NULL && attachments->len == 1
                        && GMIME_IS_MESSAGE_PART (attachments->pdata[0]);
  if (!is_wrapper && !news_draft_submit (g_steal_pointer (&record), input, sink, error))
    return FALSE;
  for (guint i = 0; i < attachments->len; i++)
    if (!read_attachment (&mail, i, error))
      return FALSE;
  return TRUE;
}

/* A text file may open with "Date:" and "Source:" lines too, but not with those of transport. */
static gboolean
accepts (const NewsInput *input)
{
  static const char *const marks[] = {
    "From:",           "Subject:",      "To:",         "Received:",
    "Return-Path:",    "Delivered-To:", "Message-ID:", "MIME-Version:",
    "DKIM-Signature:", "ARC-Seal:",     "X-"
  };
  if (input->head == NULL)
    return g_str_equal (input->mime_type, "message/rfc822");
  guint seen = 0;
  for (const char *line = input->head; *line != '\0' && *line != '\r' && *line != '\n';)
    {
      if (*line != ' ' && *line != '\t' && line[strcspn (line, ": \n")] != ':')
        break;
      for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
        seen |= (g_ascii_strncasecmp (line, marks[i], strlen (marks[i])) == 0) << i;
      line = strchrnul (line, '\n');
      line += *line == '\n';
    }
  return __builtin_popcount (seen) >= 2 || (seen != 0 && news_input_has_extension (input, "eml"));
}

const NewsReader news_reader_mail = { "mail", accepts, read_mail };
