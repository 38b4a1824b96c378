/* RTF, for which Debian has no maintained library. One pass with a bounded stack of groups. Bytes
 * are held until their code page changes, because a Chinese character is two \'hh escapes. */
#include <string.h>

#include "base/text.h"
#include "ingest/read/document/document.h"
#include "ingest/read/readers.h"

enum
{
  MAX_DEPTH = 1000,
  MAX_WORD = 32,
  ORDINARY_SIZE = 24, /* half points */
};

typedef enum
{
  TO_BODY,
  TO_ASIDE, /* a footnote or a text box, which follow the body */
  TO_SHAPE,
  TO_FIELD, /* its instruction, which may be a link */
  TO_NOWHERE,
  TO_STYLES,
  TO_FONTS,
  TO_INFO,
  TO_TITLE,
  TO_CREATED,
} Destination;

typedef struct
{
  Destination destination;
  int font;
  int size;
  int substitutes; /* characters that follow each \u for older readers */
  int style;
  gboolean is_hidden;
  gboolean is_deleted;
  gboolean is_bold;
  Destination unicode_to; /* of the \ud half of a \upr, whose other half is passed over */
} Group;

typedef struct
{
  gsize start; /* in the text of all asides */
  guint anchor;
} Aside;

typedef struct
{
  const char *at;
  const char *end;
  Group groups[MAX_DEPTH];
  guint depth;
  int code_page;
  int default_font;
  GHashTable *font_pages;
  GHashTable *hidden_styles;
  int to_skip;
  gunichar high_surrogate;
  GString *bytes;
  GString *text;
  GString *asides;
  GArray *aside_places; /* Aside */
  GString *title;
  GString *field;
  gboolean has_plain_text; /* in the paragraph, that is not bold */
  int first_size;          /* of the paragraph's first letter */
  int created[3];
  NewsDocument *document;
} Parser;

static const struct
{
  const char *word;
  gunichar character;
} symbols[] = {
  { "line", '\n' },
  { "tab", ' ' },
  { "cell", ' ' },
  { "nestcell", ' ' },
  { "emdash", 0x2014 },
  { "endash", 0x2013 },
  { "lquote", 0x2018 },
  { "rquote", 0x2019 },
  { "bullet", 0x2022 },
  { "ldblquote", 0x201C },
  { "rdblquote", 0x201D },
  { "emspace", ' ' },
  { "enspace", ' ' },
  { "~", ' ' },
  { "_", '-' },
};

static const char *const unseen[] = {
  "*",       "colortbl", "pict",       "object",     "fldinst", "header",    "headerl", "headerr",
  "headerf", "footer",   "footerl",    "footerr",    "footerf", "listtable", "revtbl",  "filetbl",
  "xe",      "tc",       "nonshppict", "annotation", "shprslt", NULL,
};

static int
page_of_charset (int charset)
{
  static const int pages[][2] = {
    { 128, 932 },  { 129, 949 },  { 134, 936 },  { 136, 950 },  { 161, 1253 }, { 162, 1254 },
    { 163, 1258 }, { 177, 1255 }, { 178, 1256 }, { 186, 1257 }, { 204, 1251 }, { 222, 874 },
    { 238, 1250 }, { 0, 1252 },   { 130, 1361 }, { 254, 437 },  { 255, 850 },  { 77, 10000 },
    { 78, 932 },   { 79, 949 },   { 80, 936 },   { 81, 950 },   { 88, 10029 }, { 89, 10007 },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    if (pages[i][0] == charset)
      return pages[i][1];
  return 0;
}

/* Returns: (transfer full): iconv's name for a Windows code page. */
static char *
name_of_page (int page)
{
  static const struct
  {
    int page;
    const char *name;
  } names[] = {
    { 708, "ISO-8859-6" },     { 1361, "JOHAB" },    { 10000, "MACINTOSH" },
    { 10001, "CP932" },        { 10002, "CP950" },   { 10003, "CP949" },
    { 10007, "MAC-CYRILLIC" }, { 10008, "CP936" },   { 10029, "MAC-CENTRALEUROPE" },
    { 20866, "KOI8-R" },       { 54936, "GB18030" }, { 65001, "UTF-8" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (names[i].page == page)
      return g_strdup (names[i].name);
  return page > 28590 && page <= 28605 ? g_strdup_printf ("ISO-8859-%d", page - 28590)
                                       : g_strdup_printf ("CP%d", page);
}

static Group *
group_of (Parser *parser)
{
  return &parser->groups[parser->depth];
}

/* Where text goes just now, or NULL. */
static GString *
output_of (Parser *parser)
{
  const Group *group = group_of (parser);
  if (group->destination == TO_TITLE)
    return parser->title;
  if (group->destination == TO_FIELD)
    return parser->field;
  if (group->is_hidden || group->is_deleted)
    return NULL;
  if (group->destination != TO_BODY)
    return group->destination == TO_ASIDE ? parser->asides : NULL;
  if (parser->text->len == 0)
    parser->first_size = group->size;
  parser->has_plain_text |= !group->is_bold && parser->bytes->str[strspn (parser->bytes->str, " ")];
  return parser->text;
}

static void
flush_bytes (Parser *parser)
{
  GString *out = parser->bytes->len > 0 ? output_of (parser) : NULL;
  if (out != NULL && g_str_is_ascii (parser->bytes->str))
    g_string_append (out, parser->bytes->str);
  else if (out != NULL)
    {
      int font = group_of (parser)->font >= 0 ? group_of (parser)->font : parser->default_font;
      int page = GPOINTER_TO_INT (g_hash_table_lookup (parser->font_pages, GINT_TO_POINTER (font)));
      g_autofree char *name = name_of_page (page ?: parser->code_page);
      const GString *bytes = parser->bytes;
      g_autofree char *text =
          g_convert (bytes->str, (gssize) bytes->len, "UTF-8", name, NULL, NULL, NULL)
              ?: g_utf8_make_valid (bytes->str, (gssize) bytes->len);
      g_string_append (out, text);
    }
  g_string_truncate (parser->bytes, 0);
}

static void
put_byte (Parser *parser, char byte)
{
  if (parser->to_skip > 0)
    parser->to_skip--;
  else if (byte != '\0' && (parser->bytes->len > 0 || output_of (parser) != NULL))
    g_string_append_c (parser->bytes, byte);
}

/* @unit is UTF-16. */
static void
put_unit (Parser *parser, gunichar unit)
{
  gunichar high = parser->high_surrogate;
  parser->high_surrogate = (unit & 0xFC00) == 0xD800 ? unit : 0;
  if ((unit & 0xFC00) == 0xDC00 && high != 0)
    unit = 0x10000 + ((high & 0x3FF) << 10) + (unit & 0x3FF);
  GString *out = unit != 0 && g_unichar_validate (unit) ? output_of (parser) : NULL;
  if (out != NULL)
    g_string_append_unichar (out, unit);
  parser->has_plain_text |=
      out == parser->text && !group_of (parser)->is_bold && g_unichar_isalpha (unit);
}

static void
end_paragraph (Parser *parser)
{
  if (group_of (parser)->destination == TO_ASIDE)
    {
      g_string_append (parser->asides, "\n\n");
      return;
    }
  /* A link is kept for a headline, and where it ends is not followed. */
  NewsParagraph *next = &parser->document->next;
  const char *link = strstr (parser->field->str, "HYPERLINK \"");
  next->is_bold = !parser->has_plain_text;
  if (link != NULL && next->is_bold)
    next->link = g_strndup (link + 11, strcspn (link + 11, "\""));
  parser->has_plain_text = FALSE;
  g_string_truncate (parser->field, 0);
  double prominence = (double) parser->first_size / ORDINARY_SIZE;
  news_document_end_paragraph (parser->document, parser->text, MAX (prominence, 1));
}

static void
obey_in_info (Parser *parser, const char *word, int number)
{
  static const char *const parts[] = { "yr", "mo", "dy" };
  Group *group = group_of (parser);
  if (g_str_equal (word, "title"))
    group->destination = TO_TITLE;
  else if (g_str_equal (word, "creatim"))
    group->destination = TO_CREATED;
  for (gsize i = 0; i < G_N_ELEMENTS (parts) && group->destination == TO_CREATED; i++)
    if (g_str_equal (word, parts[i]))
      parser->created[i] = number;
}

static void
obey_in_text (Parser *parser, const char *word, int number)
{
  Group *group = group_of (parser);
  if (g_str_equal (word, "par") || g_str_equal (word, "row") || g_str_equal (word, "sect")
      || g_str_equal (word, "page") || *word == '\n' || *word == '\r')
    end_paragraph (parser);
  else if (g_str_equal (word, "u"))
    {
      put_unit (parser, number & 0xFFFF);
      parser->to_skip = group->substitutes;
    }
  else if (g_str_equal (word, "uc"))
    group->substitutes = number;
  else if (g_str_equal (word, "fs"))
    group->size = number;
  else if (g_str_equal (word, "b"))
    group->is_bold = number != 0;
  else if (g_str_equal (word, "v"))
    group->is_hidden = number != 0;
  else if (g_str_equal (word, "deleted") || g_str_equal (word, "mvf"))
    group->is_deleted = number != 0;
  else if (g_str_equal (word, "s"))
    group->is_hidden |= g_hash_table_contains (parser->hidden_styles, GINT_TO_POINTER (number));
  else if (g_str_equal (word, "plain"))
    *group = (Group){ group->destination, -1, ORDINARY_SIZE, group->substitutes,
                      .unicode_to = group->unicode_to };
  else if (g_str_equal (word, "stylesheet"))
    group->destination = TO_STYLES;
  else if (g_str_equal (word, "ansicpg"))
    parser->code_page = number ?: parser->code_page;
  else if (g_str_equal (word, "mac"))
    parser->code_page = 10000;
  else if (g_str_equal (word, "pc") || g_str_equal (word, "pca"))
    parser->code_page = word[2] == 'a' ? 850 : 437;
  else if (g_str_equal (word, "deff"))
    parser->default_font = number;
  else if (g_str_equal (word, "fonttbl"))
    group->destination = TO_FONTS;
  else if (g_str_equal (word, "info"))
    group->destination = TO_INFO;
  for (gsize i = 0; i < G_N_ELEMENTS (symbols); i++)
    if (g_str_equal (word, symbols[i].word))
      put_unit (parser, symbols[i].character);
}

/* Word repeats a style's formatting wherever it is used, but LibreOffice does not. */
static void
obey_in_styles (Parser *parser, const char *word, int number)
{
  Group *group = group_of (parser);
  gpointer style = GINT_TO_POINTER (group->style);
  if (g_str_equal (word, "s"))
    group->style = number;
  else if (g_str_equal (word, "v") && number == 0)
    g_hash_table_remove (parser->hidden_styles, style);
  else if (g_str_equal (word, "v")
           || (g_str_equal (word, "sbasedon")
               && g_hash_table_contains (parser->hidden_styles, GINT_TO_POINTER (number))))
    g_hash_table_add (parser->hidden_styles, style);
}

/* These may follow a "\*", which tells older readers to pass over them. */
static gboolean
enter_aside (Parser *parser, const char *word)
{
  Group *group = group_of (parser);
  Destination outer = parser->depth > 0 ? group[-1].destination : TO_NOWHERE;
  gboolean is_shape = g_str_equal (word, "shpinst");
  if ((outer != TO_BODY && outer != TO_SHAPE) || group->is_hidden || group->is_deleted
      || !(is_shape || g_str_equal (word, "shptxt") || g_str_equal (word, "footnote")))
    return FALSE;
  group->destination = is_shape ? TO_SHAPE : TO_ASIDE;
  Aside aside = { parser->asides->len, parser->document->paragraphs->len + 1 };
  g_array_append_val (parser->aside_places, aside);
  return TRUE;
}

static void
add_asides (Parser *parser)
{
  const Aside *asides = (Aside *) parser->aside_places->data;
  for (guint i = 0, count = parser->aside_places->len; i < count; i++)
    {
      gsize end = i + 1 < count ? asides[i + 1].start : parser->asides->len;
      g_string_append_len (parser->text, parser->asides->str + asides[i].start,
                           (gssize) (end - asides[i].start));
      parser->document->next.anchor = asides[i].anchor;
      news_document_end_paragraph (parser->document, parser->text, 1);
    }
}

static void
obey (Parser *parser, const char *word, int number)
{
  Group *group = group_of (parser);
  if (g_str_equal (word, "bin"))
    parser->at += CLAMP (number, 0, parser->end - parser->at);
  else if (enter_aside (parser, word))
    return;
  else if (g_str_equal (word, "upr"))
    {
      group->unicode_to = group->destination;
      group->destination = TO_NOWHERE;
    }
  else if (g_str_equal (word, "ud"))
    group->destination = group->unicode_to;
  else if (g_str_equal (word, "fldinst") && parser->depth > 0 && group[-1].destination == TO_BODY)
    group->destination = TO_FIELD;
  else if (group->destination == TO_NOWHERE || g_strv_contains (unseen, word))
    group->destination = TO_NOWHERE;
  else if (group->destination == TO_STYLES)
    obey_in_styles (parser, word, number);
  else if (g_str_equal (word, "f"))
    group->font = number;
  else if (group->destination == TO_FONTS && g_str_equal (word, "fcharset"))
    g_hash_table_insert (parser->font_pages, GINT_TO_POINTER (group->font),
                         GINT_TO_POINTER (page_of_charset (number)));
  else if (group->destination == TO_FONTS && g_str_equal (word, "cpg"))
    g_hash_table_insert (parser->font_pages, GINT_TO_POINTER (group->font),
                         GINT_TO_POINTER (number));
  else if (group->destination == TO_INFO || group->destination == TO_CREATED)
    obey_in_info (parser, word, number);
  else if (group->destination != TO_FONTS && group->destination != TO_SHAPE
           && group->destination != TO_FIELD)
    obey_in_text (parser, word, number);
}

/* A word with no number is a switch that is on. */
static int
read_number (Parser *parser)
{
  gboolean is_negative = parser->at < parser->end && *parser->at == '-';
  const char *digits = parser->at + is_negative;
  if (digits == parser->end || !g_ascii_isdigit (*digits))
    return 1;
  gint64 number = 0;
  for (parser->at = digits; parser->at < parser->end && g_ascii_isdigit (*parser->at); parser->at++)
    number = MIN (number * 10 + *parser->at - '0', G_MAXINT);
  return (int) (is_negative ? -number : number);
}

static void
read_control (Parser *parser)
{
  char word[MAX_WORD + 1] = { *parser->at++ };
  int number = 1;
  if (*word == '\'' && parser->end - parser->at >= 2)
    {
      const char digits[] = { parser->at[0], parser->at[1], '\0' };
      put_byte (parser, (char) g_ascii_strtoull (digits, NULL, 16));
      parser->at += 2;
      return;
    }
  if (*word == '\\' || *word == '{' || *word == '}')
    {
      put_byte (parser, *word);
      return;
    }
  if (g_ascii_isalpha (*word))
    {
      for (int i = 1; i < MAX_WORD && parser->at < parser->end && g_ascii_isalpha (*parser->at);
           i++)
        word[i] = *parser->at++;
      number = read_number (parser);
      parser->at += parser->at < parser->end && *parser->at == ' ';
    }
  flush_bytes (parser);
  obey (parser, word, number);
}

static gboolean
parse (Parser *parser, const NewsInput *input, GError **error)
{
  do
    {
      char next = *parser->at++;
      if (next == '{' || next == '}')
        {
          flush_bytes (parser);
          parser->to_skip = 0;
        }
      if (next == '{' && parser->depth + 1 == MAX_DEPTH)
        return news_fail (error, NEWS_ERROR_LIMIT, "The RTF nests groups past the limit of %d",
                          MAX_DEPTH);
      if (next == '{')
        parser->groups[parser->depth + 1] = *group_of (parser);
      if (next == '{' || (next == '}' && parser->depth > 0))
        parser->depth += next == '{' ? 1 : -1;
      else if (next == '\\' && parser->at < parser->end)
        read_control (parser);
      else if (next != '\r' && next != '\n')
        put_byte (parser, next);
    }
  while (parser->at < parser->end && parser->depth > 0);
  flush_bytes (parser);
  group_of (parser)->destination = TO_BODY;
  end_paragraph (parser);
  add_asides (parser);
  return parser->depth == 0 || input->accept_incomplete
         || news_fail (error, NEWS_ERROR_INCOMPLETE,
                       "The RTF is cut short: its last brace is missing");
}

static gboolean
read_rtf (const NewsInput *input, NewsSink *sink, GError **error)
{
  gsize size;
  const char *data = g_bytes_get_data (input->bytes, &size);
  g_autoptr (NewsDocument) document = news_document_new ("rtf");
  g_autoptr (GHashTable) font_pages = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) hidden_styles = g_hash_table_new (NULL, NULL);
  g_autoptr (GString) asides = g_string_new (NULL);
  g_autoptr (GArray) aside_places = g_array_new (FALSE, FALSE, sizeof (Aside));
  g_autoptr (GString) bytes = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) title = g_string_new (NULL);
  g_autoptr (GString) field = g_string_new (NULL);
  Parser parser = { .at = memchr (data, '{', size) ?: data,
                    .end = data + size,
                    .groups = { { TO_BODY, -1, ORDINARY_SIZE, 1, .unicode_to = TO_NOWHERE } },
                    .code_page = 1252,
                    .font_pages = font_pages,
                    .hidden_styles = hidden_styles,
                    .asides = asides,
                    .aside_places = aside_places,
                    .bytes = bytes,
                    .text = text,
                    .title = title,
                    .field = field,
                    .document = document };
  if (!parse (&parser, input, error))
    return FALSE;

  document->title = news_text_tidy_line (title->str);
  g_autofree char *created =
      g_strdup_printf ("%04d-%02d-%02d", parser.created[0], parser.created[1], parser.created[2]);
  news_date_parse (created, NULL, &document->created, NULL);
  return news_document_submit (document, input, sink, error);
}

static gboolean
accepts (const NewsInput *input)
{
  return g_str_equal (input->mime_type, "text/rtf")
         || (input->head != NULL && g_str_has_prefix (input->head, "{\\rtf"));
}

const NewsReader news_reader_rtf = { "rtf", accepts, read_rtf };
