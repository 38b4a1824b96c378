/* Each part is parsed alone, so a fault in one spares the rest and only one tree is in memory.
 * Parts are found twice: in the decoded text to parse them, and in the file's own bytes to keep
 * them as they came. */
#include "ingest/read/xml/parts.h"

#include <string.h>

#include "base/text.h"
#include "ingest/read/draft.h"
#include "ingest/read/xml/markup.h"
#include "ingest/read/xml/repair.h"

enum
{
  HEAD_SIZE = 64 << 10,
  MAX_PREAMBLE = 2048,
};

typedef struct
{
  gsize start;
  gsize end;
} Span;

/* A file's markup at one byte a unit: the file itself, or UTF-16 or UTF-32 with each unit cut down.
 */
typedef struct
{
  const char *text;
  gsize length;
  gsize unit;
  char *owned;
} Outline;

static void
outline_clear (Outline *outline)
{
  g_free (outline->owned);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Outline, outline_clear)

static Outline
outline_of (GBytes *bytes, gsize limit)
{
  gsize size;
  const guchar *data = g_bytes_get_data (bytes, &size);
  size = MIN (size, limit);
  if (size < 8 || memchr (data, 0, 8) == NULL)
    return (Outline){ data != NULL ? (const char *) data : "", size, 1, NULL };

  gsize unit = (data[0] | data[1]) == 0 || (data[2] | data[3]) == 0 ? 4 : 2;
  gsize low = data[0] == 0 || data[0] == 0xFE ? unit - 1 : 0;
  char *narrow = g_malloc (size / unit);
  for (gsize i = 0; i < size / unit; i++)
    {
      gboolean is_ascii = TRUE;
      for (gsize k = 0; k < unit; k++)
        is_ascii &= k == low || data[i * unit + k] == 0;
      narrow[i] = is_ascii ? (char) data[i * unit + low] : '\xFF';
    }
  return (Outline){ narrow, size / unit, unit, narrow };
}

/* A server may print a warning before the document. Returns: the document's offset. */
static gsize
skip_preamble (const char *text, gsize length)
{
  const char *declaration = memmem (text, MIN (length, MAX_PREAMBLE), "<?xml ", 6);
  NewsMarkup token = { .end = text };
  while (declaration != NULL && news_markup_next (&token, declaration))
    if (token.name != NULL && !news_markup_is (&token, "br|b"))
      return 0;
  return declaration != NULL ? declaration - text : 0;
}

gboolean
news_xml_root_is (const NewsInput *input, const char *names)
{
  if (input->head == NULL
      || (*input->head != '<' && !news_input_has_extension (input, "xml|rss|atom|rdf")))
    return FALSE;
  g_auto (Outline) head = outline_of (input->bytes, HEAD_SIZE);
  NewsMarkup token = { .end = head.text + skip_preamble (head.text, head.length) };
  while (news_markup_next (&token, head.text + head.length) && token.name == NULL)
    continue;
  return news_markup_is (&token, names);
}

static char *
decode (const NewsInput *input, const Outline *outline, GError **error)
{
  g_autofree char *head = g_strndup (outline->text, MIN (outline->length, 300));
  const char *declaration = strstr (head, "<?xml");
  const char *key = declaration != NULL ? strstr (declaration, "encoding") : NULL;
  char declared[41] = "";
  if (key != NULL && outline->unit == 1)
    (void) sscanf (key, "encoding%*[ ='\"]%40[A-Za-z0-9._-]", declared);
  gsize size;
  const void *data = g_bytes_get_data (input->bytes, &size);
  /* A server's word comes first (RFC 7303, 3.2). But UTF-8 is tried anyway, and is what servers say
   * when nobody has told them. */
  gboolean is_served = input->charset != NULL && news_text_knows_charset (input->charset)
                       && g_ascii_strcasecmp (input->charset, "utf-8") != 0;
  return news_text_decode (data, size, *declared != '\0' && !is_served ? declared : input->charset,
                           error);
}

typedef struct
{
  gboolean root_is_closed;
  gboolean parts_are_closed;
} Balance;

static Balance
weigh (const char *text, gsize length, const char *names)
{
  NewsMarkup token = { .end = text + skip_preamble (text, length) }, root = { 0 };
  gssize open_parts = 0;
  gboolean root_is_closed = FALSE;
  while (news_markup_next (&token, text + length))
    {
      if (token.name == NULL)
        continue;
      if (root.name == NULL)
        root = token;
      gssize name_length = token.name_end - token.name;
      if (name_length == root.name_end - root.name
          && g_ascii_strncasecmp (token.name, root.name, name_length) == 0)
        root_is_closed = token.kind != NEWS_MARKUP_OPEN;
      if (token.kind != NEWS_MARKUP_EMPTY && news_markup_is (&token, names))
        open_parts += token.kind == NEWS_MARKUP_OPEN ? 1 : -1;
    }
  return (Balance){ root_is_closed, open_parts <= 0 };
}

/* Where some part lacks its end tag, the next part's start ends it; otherwise parts may nest. */
static GArray *
find_parts (const char *text, gsize length, const char *names, gboolean may_nest)
{
  GArray *spans = g_array_new (FALSE, FALSE, sizeof (Span));
  NewsMarkup token = { .end = text };
  gsize depth = 0;
  while (news_markup_next (&token, text + length))
    {
      if (token.kind == NEWS_MARKUP_EMPTY || !news_markup_is (&token, names))
        continue;
      Span *last = depth > 0 ? &g_array_index (spans, Span, spans->len - 1) : NULL;
      if (token.kind == NEWS_MARKUP_CLOSE)
        {
          if (last != NULL && --depth == 0)
            last->end = token.end - text;
        }
      else if (last != NULL && may_nest)
        depth++;
      else
        {
          Span span = { token.start - text, length };
          if (last != NULL)
            last->end = span.start;
          g_array_append_val (spans, span);
          depth = 1;
        }
    }
  return spans;
}

static xmlDoc *
parse_frame (const char *text, GArray *spans, GHashTable *entities)
{
  g_autoptr (GString) frame = g_string_new (NULL);
  gsize at = 0;
  for (guint i = 0; i < spans->len; i++)
    {
      const Span *span = &g_array_index (spans, Span, i);
      g_string_append_len (frame, text + at, (gssize) (span->start - at));
      at = span->end;
    }
  g_string_append (frame, text + at);
  gsize start = skip_preamble (frame->str, frame->len);
  return news_xml_parse (frame->str + start, frame->len - start, entities);
}

static GBytes *
cut_original (const NewsInput *input, const Outline *outline, const Span *span)
{
  return g_bytes_new_from_bytes (input->bytes, span->start * outline->unit,
                                 (span->end - span->start) * outline->unit);
}

gboolean
news_xml_read_parts (const NewsXmlFormat *format, const NewsInput *input, NewsSink *sink,
                     GError **error)
{
  if (g_bytes_get_size (input->bytes) > NEWS_MAX_TEXT_SIZE)
    return news_fail (error, NEWS_ERROR_LIMIT, "The XML is over the limit of %d MB",
                      NEWS_MAX_TEXT_SIZE >> 20);
  g_auto (Outline) outline = outline_of (input->bytes, G_MAXSIZE);
  Balance balance = weigh (outline.text, outline.length, format->names);
  if (!balance.root_is_closed && !input->accept_incomplete)
    return news_fail (error, NEWS_ERROR_INCOMPLETE,
                      "The XML is cut short: its last tag is missing");
  g_autofree char *text = decode (input, &outline, error);
  if (text == NULL)
    return FALSE;

  gsize length = strlen (text);
  g_autoptr (GArray) spans = find_parts (text, length, format->names, balance.parts_are_closed);
  g_autoptr (GArray) raw_spans =
      find_parts (outline.text, outline.length, format->names, balance.parts_are_closed);
  if (spans->len == 0)
    return news_fail (error, NEWS_ERROR_UNSUPPORTED, "It holds no %s", format->noun);

  g_autoptr (GHashTable) entities = news_xml_entities (text, length);
  g_autoptr (xmlDoc) frame = parse_frame (text, spans, entities);
  NewsLineCounter lines = { text, 1 };
  for (guint i = 0; i < spans->len; i++)
    {
      const Span *span = &g_array_index (spans, Span, i);
      g_autoptr (xmlDoc) part =
          news_xml_parse (text + span->start, span->end - span->start, entities);
      NewsRecord *record = news_record_new (NEWS_TYPE_TEXT);
      record->line = news_line_at (&lines, text + span->start);
      /* The counts differ only if half of a two-byte character looks like markup. */
      if (raw_spans->len != spans->len)
        record->original = g_bytes_new (text + span->start, span->end - span->start);
      else if (spans->len > 1 || !format->lone_part_is_file)
        record->original = cut_original (input, &outline, &g_array_index (raw_spans, Span, i));
      record->extension = g_strdup ("xml");
      format->fill (record, xmlDocGetRootElement (part), xmlDocGetRootElement (frame), input);
      g_autoptr (NewsRecord) notice =
          format->notice != NULL ? format->notice (record, xmlDocGetRootElement (part)) : NULL;
      if (notice != NULL)
        {
          notice->line = record->line;
          notice->extension = g_strdup (record->extension);
          notice->original = record->original != NULL ? g_bytes_ref (record->original) : NULL;
        }
      if (!news_draft_submit (record, input, sink, error)
          || (notice != NULL && !news_draft_submit (g_steal_pointer (&notice), input, sink, error)))
        return FALSE;
    }
  return TRUE;
}
