#include "ingest/read/prose.h"

#include "ingest/read/fields.h"

#include <string.h>

#define MAX_KEY_SIZE 40
#define MAX_HEADLINE_WEIGHT 500
#define MAX_SENTENCE_WEIGHT 140
#define MAX_HEADERS 100
#define MAX_LABEL_SIZE 160
#define MAX_LIST_SIZE 1000
#define COPY_BLOCK ((gsize) 64 << 10)

typedef struct
{
  char key[MAX_KEY_SIZE + 1];
  NewsField field;
  const char *value;
  const char *end; /* of the line */
} Header;

/* Plain text has no end mark. But a copy stops at the edge of a block, and a writer does not stop
 * inside a character or, at just such an edge, inside a sentence. */
static gboolean
is_cut_short (const char *bytes, gsize size)
{
  if (size % COPY_BLOCK == 0 && strchr ("\n.!?\"", bytes[size - 1]) == NULL
      && memcmp (bytes + size - 3, "。", 3) != 0)
    return TRUE;
  gsize start = size - 1;
  while (start > 0 && size - start < 4 && (bytes[start] & 0xc0) == 0x80)
    start--;
  if (g_utf8_get_char_validated (bytes + start, (gssize) (size - start)) != (gunichar) -2
      || !g_utf8_validate_len (bytes, start, NULL))
    return FALSE;
  /* "café" in Windows-1252 ends the same way, but has no UTF-8 before that. */
  return g_utf8_strlen (bytes, (gssize) start) < (glong) start;
}

char *
news_prose_decode (const NewsInput *input, GError **error)
{
  gsize size = 0;
  const char *bytes = g_bytes_get_data (input->bytes, &size);
  if (!input->accept_incomplete && input->depth == 0 && is_cut_short (bytes, size))
    {
      news_fail (error, NEWS_ERROR_INCOMPLETE, "The text breaks off after %zu bytes", size);
      return NULL;
    }
  char *text = news_input_decode (input, error);
  char *out = text != NULL ? strchr (text, '\r') : NULL;
  if (out == NULL)
    return text;
  for (const char *at = out; *at != '\0'; at++)
    if (*at != '\r')
      *out++ = *at;
    else if (at[1] != '\n' && !(at[1] == '\r' && at[2] == '\n'))
      *out++ = '\n';
  *out = '\0';
  return text;
}

static const char *
skip_blank (const char *at)
{
  while (*at != '\0'
         && (g_unichar_isspace (g_utf8_get_char (at)) || g_str_has_prefix (at, "\ufeff")))
    at = g_utf8_next_char (at);
  return at;
}

/* "Key: value", "键：值" or "【键】值". */
static gboolean
parse_header (const char *line, Header *header)
{
  gboolean bracketed = strncmp (line, "【", 3) == 0;
  const char *key = line + (bracketed ? 3 : 0);
  const char *at = key;
  while (*at != '\0' && *at != '\n' && at - key < MAX_KEY_SIZE && *at != ':'
         && strncmp (at, "：", 3) != 0 && !(bracketed && strncmp (at, "】", 3) == 0))
    at++;
  if (at == key || *at == '\0' || *at == '\n' || at - key >= MAX_KEY_SIZE)
    return FALSE;
  memcpy (header->key, key, at - key);
  header->key[at - key] = '\0';
  header->field = news_field_find (header->key);
  header->value = g_utf8_next_char (at);
  header->end = strchrnul (at, '\n');
  return TRUE;
}

/* "时间：2024-03-02 来源：新华社" holds two headers. Returns: where the second begins, or NULL. */
static const char *
find_header_in_line (const Header *header)
{
  Header next;
  if (header->field != NEWS_FIELD_DATE && header->field != NEWS_FIELD_SOURCE
      && header->field != NEWS_FIELD_BYLINE)
    return NULL;
  for (const char *at = header->value; at < header->end; at = g_utf8_next_char (at))
    if (g_unichar_isspace (g_utf8_get_char (at)) && parse_header (at, &next)
        && next.field != NEWS_FIELD_NONE)
      return at;
  return NULL;
}

/* Returns: past the header. */
static const char *
apply_header (const Header *header, NewsRecord *record, NewsSettings *settings, GString *kept)
{
  const char *next = find_header_in_line (header);
  const char *end = next != NULL ? next : header->end;
  g_autofree char *value = g_strndup (header->value, end - header->value);
  g_autoptr (GError) error = NULL;
  /* What stood above a "Title:" line was no headline after all. */
  if (header->field == NEWS_FIELD_TITLE && record->title != NULL && *skip_blank (value) != '\0')
    {
      g_autofree char *above = g_steal_pointer (&record->title);
      g_string_append_printf (kept, "%s\n", above);
    }
  if (!news_fields_set (record, header->key, skip_blank (value), settings, &error))
    {
      news_texts_add (&record->notes, error->message);
      g_string_append_printf (kept, "%s:%s\n", header->key, value);
    }
  return end;
}

/* "Comment: why the mayor must go" is a headline; "Date: 2 March 2024" is not. */
static gboolean
may_be_headline (const Header *header)
{
  Header next;
  if (parse_header (skip_blank (header->end), &next)
      && (next.field != NEWS_FIELD_NONE || header->end[1] != '\n'))
    return FALSE;
  if (header->field == NEWS_FIELD_DATE)
    return strcspn (header->value, "0123456789〇\n") >= (gsize) (header->end - header->value);
  if (header->field == NEWS_FIELD_SOURCE || header->field == NEWS_FIELD_PEOPLE)
    return header->end - header->value > 30;
  return header->field == NEWS_FIELD_COMMENTS || header->field == NEWS_FIELD_BODY;
}

/* "来源：某报今天上午……" begins a paragraph: a source, a byline or a date is short, and no
 * sentence. */
static gboolean
opens_a_paragraph (const Header *header)
{
  const char *next = find_header_in_line (header);
  gsize size = (next != NULL ? next : header->end) - header->value;
  const char *stop = memmem (header->value, size, "。", 3);
  gboolean has_sentence = stop != NULL && (size > MAX_KEY_SIZE || stop + 3 < header->value + size);
  switch (header->field)
    {
    case NEWS_FIELD_NONE:
    case NEWS_FIELD_TITLE:
    case NEWS_FIELD_BODY:
    case NEWS_FIELD_ABSTRACT:
    case NEWS_FIELD_COMMENTS:
    case NEWS_FIELD_URL:
      return FALSE;
    default:
      return has_sentence
             || size > (news_fields[header->field].kind == NEWS_KIND_LIST ? MAX_LIST_SIZE
                                                                          : MAX_LABEL_SIZE);
    }
}

/* Whether a known header follows @header in the same run of lines. */
static gboolean
leads_to_known_header (Header header)
{
  for (int i = 0; i < MAX_HEADERS && *header.end == '\n' && parse_header (header.end + 1, &header);
       i++)
    if (header.field != NEWS_FIELD_NONE)
      return TRUE;
  return FALSE;
}

/* Takes header lines from the start of @text. Those with other keys, such as "Editor:", go to
 * @kept, so that no word is lost. Returns: what follows. */
static const char *
take_headers (const char *text, NewsRecord *record, NewsSettings *settings, GString *kept,
              gboolean *ended)
{
  Header header;
  const char *at = skip_blank (text);
  for (int count = 0; count < MAX_HEADERS && !*ended && parse_header (at, &header); count++)
    {
      gboolean could_be_first = count == 0 && record->title == NULL;
      if (header.field == NEWS_FIELD_NONE ? could_be_first || !leads_to_known_header (header)
                                          : could_be_first && may_be_headline (&header))
        break;
      if (opens_a_paragraph (&header))
        break;
      *ended = header.field == NEWS_FIELD_BODY;
      if (header.field == NEWS_FIELD_NONE)
        g_string_append_len (kept, at, header.end + 1 - at);
      const char *end = *ended ? header.value : apply_header (&header, record, settings, kept);
      at = skip_blank (end);
      /* After a blank line, "Source: …" may as well open the body; "正文：" cannot. */
      if (!*ended && record->title != NULL && end[0] == '\n' && end[1] == '\n' && count > 0
          && !(parse_header (at, &header) && header.field != NEWS_FIELD_NONE
               && header.field != NEWS_FIELD_COMMENTS))
        break;
    }
  return at;
}

/* A text may begin with its first paragraph, and then the headline is left to analysis. */
static gboolean
is_paragraph (const char *line, gsize size)
{
  if (size <= MAX_SENTENCE_WEIGHT)
    return FALSE;
  /* A Han character has three bytes and the weight of two letters. */
  gsize weight = (size + g_utf8_strlen (line, (gssize) size)) / 2;
  const char *tail = line + size - 8;
  return weight > MAX_HEADLINE_WEIGHT
         || (weight > MAX_SENTENCE_WEIGHT
             && (memchr (tail + 4, '.', 4) != NULL || memmem (tail, 8, "。", 3) != NULL));
}

static const char *
take_headline (const char *text, NewsRecord *record)
{
  const char *end = strchrnul (text, '\n');
  gsize size = end - text;
  if (is_paragraph (text, size))
    return text;
  record->title = size > 0 ? g_strndup (text, size) : NULL;
  const char *next = end + (*end == '\n');
  gsize rule = strspn (next, "=-");
  return rule >= 3 && next[rule] == '\n' ? next + rule : next;
}

void
news_prose_fill (NewsRecord *record, const char *text, NewsSettings *settings)
{
  g_autoptr (GString) kept = g_string_new (NULL);
  gboolean ended = FALSE;
  const char *body = take_headers (text, record, settings, kept, &ended);
  if (record->title == NULL && !ended)
    body = take_headers (take_headline (body, record), record, settings, kept, &ended);
  if (*body != '\0' || kept->len > 0)
    news_text_replace (&record->body, g_strconcat (body, "\n\n", kept->str, NULL));
}

gboolean
news_prose_add (const NewsInput *input, NewsSink *sink, NewsRecord *record, const char *text,
                GError **error)
{
  news_prose_fill (record, text, input->settings);
  if (record->title != NULL || record->body != NULL || record->abstract != NULL)
    return sink->add (sink, input, record, error);
  news_record_free (record);
  return news_fail (error, NEWS_ERROR_INVALID, "The file is empty: it has no headline and no text");
}
