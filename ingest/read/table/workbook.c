/* A workbook is a zip file of XML members (ECMA-376). They are parsed an element at a time, since
 * a tree of a sheet takes twenty times its size. A formula gives the value that was saved with it.
 */
#include "ingest/read/table/workbook.h"

#include "ingest/read/container/unpack.h"
#include "ingest/read/table/dates.h"
#include "ingest/read/xml/tree.h"

#include <libxml/xmlreader.h>

#define WORKBOOK "xl/workbook.xml"
#define MAX_COLUMNS 16384
#define MAX_ROWS 1048576
#define DAYS_TO_1904 1462

G_DEFINE_AUTOPTR_CLEANUP_FUNC (xmlTextReader, xmlFreeTextReader)

typedef struct
{
  gsize end; /* in `text` */
  guint width;
} Line;

typedef enum
{
  COLUMN_SHOWN,
  COLUMN_HIDDEN,
  COLUMN_COUNTED
} Column;

typedef struct
{
  NewsInput zip;
  gssize room;          /* for the members and the sheets' text, together */
  GHashTable *members;  /* by the id, and by the last word of the type, of their relationship */
  GByteArray *is_dated; /* by style */
  GPtrArray *strings;
  GPtrArray *sheets; /* a name and a relationship in turn */
  int epoch;
  guint hidden_sheets;
  guint hidden_rows; /* these two count only those that hold something */
  guint hidden_columns;

  /* The sheet at hand. */
  GString *text;
  GArray *lines;
  guint width;
  guint8 columns[MAX_COLUMNS + 1]; /* Column, from 1 */
} Book;

static void
book_clear (Book *book)
{
  g_hash_table_unref (book->members);
  g_byte_array_unref (book->is_dated);
  g_ptr_array_unref (book->strings);
  g_ptr_array_unref (book->sheets);
  g_string_free (book->text, TRUE);
  g_array_unref (book->lines);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Book, book_clear)

static guint64
number_in (const char *text)
{
  return g_ascii_strtoull (text ?: "", NULL, 10);
}

static gboolean
is_true (const char *text)
{
  return text != NULL && (*text == '1' || *text == 't');
}

static void
take_relationship (Book *book, xmlNode *node)
{
  const char *target = news_xml_attribute (node, "Target") ?: "";
  g_autofree char *path = g_canonicalize_filename (target, "/xl");
  g_hash_table_insert (book->members, g_strdup (news_xml_attribute (node, "Id") ?: ""),
                       g_strdup (path + 1));
  g_hash_table_insert (book->members, g_path_get_basename (news_xml_attribute (node, "Type") ?: ""),
                       g_strdup (path + 1));
}

static void
take_workbook (Book *book, xmlNode *node)
{
  book->epoch = is_true (news_xml_attribute_at (node, "workbookPr", "date1904")) ? DAYS_TO_1904 : 0;
  NEWS_XML_EACH (sheet, news_xml_at (node, "sheets"), "sheet")
    {
      if (!g_str_equal (news_xml_attribute (sheet, "state") ?: "visible", "visible"))
        {
          book->hidden_sheets++;
          continue;
        }
      g_ptr_array_add (book->sheets, g_strdup (news_xml_attribute (sheet, "name") ?: "Sheet"));
      g_ptr_array_add (book->sheets, g_strdup (news_xml_attribute (sheet, "id") ?: ""));
    }
}

/* Only its format tells a date from a number. Those with no code are built in. */
static gboolean
is_date_format (guint64 id, const char *code)
{
  if (code != NULL)
    return g_regex_match_simple ("^(\"[^\"]*\"|\\[[^]]*]|[\\\\_*].|[^\"[\\\\_*ydhs])*+[ydhs]", code,
                                 G_REGEX_CASELESS, 0);
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47)
         || (id >= 50 && id <= 58);
}

static void
take_styles (Book *book, xmlNode *node)
{
  g_autoptr (GHashTable) codes = g_hash_table_new (NULL, NULL);
  NEWS_XML_EACH (format, news_xml_at (node, "numFmts"), "numFmt")
    g_hash_table_insert (codes,
                         GSIZE_TO_POINTER (number_in (news_xml_attribute (format, "numFmtId"))),
                         (char *) news_xml_attribute (format, "formatCode"));
  NEWS_XML_EACH (style, news_xml_at (node, "cellXfs"), "xf")
    {
      guint64 id = number_in (news_xml_attribute (style, "numFmtId"));
      guint8 is_dated = is_date_format (id, g_hash_table_lookup (codes, GSIZE_TO_POINTER (id)));
      g_byte_array_append (book->is_dated, &is_dated, 1);
    }
}

/* What XML cannot hold is written as _x000D_, and so is a "_" that would look like that. */
static void
unescape (GString *text)
{
  char *out = text->str;
  for (const char *at = text->str; *at != '\0';)
    if (strncmp (at, "_x00", 4) == 0 && at[4] >= '0' && at[4] <= '7' && g_ascii_isxdigit (at[5])
        && at[6] == '_')
      {
        *out++ = (char) (g_ascii_strtoull (at + 4, NULL, 16) ?: ' ');
        at += strlen ("_x000D_");
      }
    else
      *out++ = *at++;
  g_string_truncate (text, out - text->str);
}

/* The runs of a string, without the readings (rPh) of its characters. */
static char *
join_runs (xmlNode *string)
{
  GString *text = g_string_new (NULL);
  NEWS_XML_EACH_BELOW (run, string, "t")
    {
      g_autofree char *part = news_xml_is (run->parent, "rPh") ? NULL : news_xml_content (run);
      g_string_append (text, part ?: "");
    }
  unescape (text);
  return g_string_free (text, FALSE);
}

static void
take_string (Book *book, xmlNode *node)
{
  g_ptr_array_add (book->strings, join_runs (node));
}

static char *
text_of_cell (const Book *book, xmlNode *cell)
{
  const char *type = news_xml_attribute (cell, "t") ?: "n";
  if (g_str_equal (type, "inlineStr"))
    return join_runs (cell);
  g_autofree char *value = news_xml_content (news_xml_at (cell, "v"));
  guint64 style = number_in (news_xml_attribute (cell, "s"));
  if (value == NULL || *value == '\0')
    return NULL;
  if (g_str_equal (type, "s"))
    return number_in (value) < book->strings->len
               ? g_strdup (book->strings->pdata[number_in (value)])
               : NULL;
  if (g_str_equal (type, "n") && style < book->is_dated->len && book->is_dated->data[style])
    return news_date_serial_spell (g_ascii_strtod (value, NULL), book->epoch);
  return g_steal_pointer (&value);
}

/* A line break becomes a lone CR, which ends no line of the CSV. */
static void
append_quoted (GString *out, const char *text)
{
  g_string_append_c (out, '"');
  for (const char *at = text; *at != '\0'; at++)
    if (*at == '"')
      g_string_append (out, "\"\"");
    else if (*at != '\r' || at[1] != '\n')
      g_string_append_c (out, *at == '\n' ? '\r' : *at);
  g_string_append_c (out, '"');
}

/* From 1, of a place such as "AB12". */
static guint
column_at (const char *place)
{
  guint column = 0;
  for (; g_ascii_isupper (*place) && column <= MAX_COLUMNS; place++)
    column = column * 26 + *place - 'A' + 1;
  return column;
}

/* The ranges ascend and do not overlap. */
static void
take_columns (Book *book, xmlNode *columns)
{
  guint64 column = 1;
  NEWS_XML_EACH (range, columns, "col")
    if (is_true (news_xml_attribute (range, "hidden")))
      {
        guint64 first = number_in (news_xml_attribute (range, "min"));
        guint64 last = number_in (news_xml_attribute (range, "max"));
        for (column = MAX (column, first); column <= MIN (last, MAX_COLUMNS); column++)
          book->columns[column] = COLUMN_HIDDEN;
      }
}

/* Empty rows and cells are left out of the file. A hidden row leaves an empty line, so that the
 * others keep their numbers. */
static void
take_row (Book *book, xmlNode *row)
{
  Line line = { book->text->len };
  for (guint64 number = MIN (number_in (news_xml_attribute (row, "r")), MAX_ROWS);
       book->lines->len + 1 < number;)
    g_array_append_val (book->lines, line);
  guint column = 0;
  gboolean is_hidden = is_true (news_xml_attribute (row, "hidden"));
  NEWS_XML_EACH (cell, row, "c")
    {
      column = MAX (column + 1, column_at (news_xml_attribute (cell, "r") ?: ""));
      g_autofree char *text =
          (gssize) book->text->len <= book->room ? text_of_cell (book, cell) : NULL;
      if (text == NULL || *text == '\0')
        continue;
      if (is_hidden)
        {
          book->hidden_rows++;
          break;
        }
      if (column <= MAX_COLUMNS && book->columns[column] != COLUMN_SHOWN)
        {
          book->hidden_columns += book->columns[column] == COLUMN_HIDDEN;
          book->columns[column] = COLUMN_COUNTED;
          continue;
        }
      for (line.width = MAX (line.width, 1); line.width < column; line.width++)
        g_string_append_c (book->text, ',');
      append_quoted (book->text, text);
    }
  line.end = book->text->len;
  g_array_append_val (book->lines, line);
  book->width = MAX (book->width, line.width);
}

static void
take_cells (Book *book, xmlNode *node)
{
  (news_xml_is (node, "row") ? take_row : take_columns) (book, node);
}

static gboolean
spend (Book *book, gsize size, GError **error)
{
  return (book->room -= (gssize) size) >= 0
         || news_fail (error, NEWS_ERROR_LIMIT,
                       "The workbook unpacks past the limit of %d MB: save its sheets as CSV",
                       NEWS_MAX_WORKBOOK_SIZE >> 20);
}

/* Gives @take each of a member's elements with one of the @names. A NULL @member has none. */
static gboolean
read_member (Book *book, const char *member, const char *names, void (*take) (Book *, xmlNode *),
             GError **error)
{
  if (member == NULL)
    return TRUE;
  g_autoptr (GBytes) bytes = news_unpack_named (&book->zip, member, NEWS_MAX_WORKBOOK_SIZE, error);
  if (bytes == NULL || !spend (book, g_bytes_get_size (bytes), error))
    return FALSE;
  g_autoptr (xmlTextReader) reader =
      xmlReaderForMemory (g_bytes_get_data (bytes, NULL), (int) g_bytes_get_size (bytes), NULL,
                          NULL, XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
  int status = xmlTextReaderRead (reader);
  /* The format allows no DTD, and so no entities. */
  while (status == 1 && xmlTextReaderNodeType (reader) != XML_READER_TYPE_DOCUMENT_TYPE)
    {
      gboolean is_wanted = xmlTextReaderNodeType (reader) == XML_READER_TYPE_ELEMENT
                           && news_xml_is_any (xmlTextReaderCurrentNode (reader), names);
      xmlNode *node = is_wanted ? xmlTextReaderExpand (reader) : NULL;
      if (node != NULL)
        take (book, node);
      status = node != NULL ? xmlTextReaderNext (reader)
               : is_wanted  ? -1
                            : xmlTextReaderRead (reader);
    }
  return status == 0
         || news_fail (error, NEWS_ERROR_INVALID, "The workbook is damaged: %s is not XML", member);
}

/* Each row that has a cell gets as many as the widest. */
static GBytes *
finish_sheet (Book *book, GError **error)
{
  g_autoptr (GString) csv = g_string_new (NULL);
  for (gsize i = 0, start = 0; i < book->lines->len && (gssize) csv->len <= book->room; i++)
    {
      Line line = g_array_index (book->lines, Line, i);
      g_string_append_len (csv, book->text->str + start, (gssize) (line.end - start));
      for (; line.width > 0 && line.width < book->width; line.width++)
        g_string_append_c (csv, ',');
      g_string_append_c (csv, '\n');
      start = line.end;
    }
  return spend (book, csv->len, error) ? g_string_free_to_bytes (g_steal_pointer (&csv)) : NULL;
}

static gboolean
add_sheet (Book *book, guint index, const NewsLayout *layout, GArray *sheets, GError **error)
{
  g_string_truncate (book->text, 0);
  g_array_set_size (book->lines, book->width = 0);
  memset (book->columns, COLUMN_SHOWN, sizeof book->columns);
  const char *member = g_hash_table_lookup (book->members, book->sheets->pdata[index + 1]);
  if (!read_member (book, member ?: "such sheet", "row|cols", take_cells, error))
    return FALSE;
  if (book->width == 0)
    return TRUE;
  GBytes *csv = finish_sheet (book, error);
  if (csv == NULL)
    return FALSE;
  g_autoptr (GError) fault = NULL;
  g_autoptr (NewsTable) table = news_table_open_csv (csv, layout, &fault);
  const char *name = book->sheets->pdata[index];
  NewsSheet sheet = { g_strdup (name), csv,
                      table == NULL ? g_strdup_printf ("The sheet \"%s\" was not read. %s", name,
                                                       fault->message)
                                    : NULL };
  g_array_append_val (sheets, sheet);
  return TRUE;
}

static void
sheet_clear (gpointer data)
{
  NewsSheet *sheet = data;
  g_free (sheet->name);
  g_bytes_unref (sheet->csv);
  g_free (sheet->fault);
  g_free (sheet->left_out);
}

/* Returns: (transfer full) (nullable) */
static char *
note_on_hidden (const Book *book)
{
  const guint counts[] = { book->hidden_sheets, book->hidden_rows, book->hidden_columns };
  static const char *const kinds[] = { "sheet", "row", "column" };
  g_autoptr (GString) list = g_string_new (NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (counts[i] > 0)
      g_string_append_printf (list, "%s %u %s%s", list->len > 0 ? "," : "", counts[i], kinds[i],
                              counts[i] > 1 ? "s" : "");
  return list->len > 0 ? g_strconcat ("Hidden in the workbook, and not read:", list->str, NULL)
                       : NULL;
}

gboolean
news_is_workbook (GBytes *bytes)
{
  NewsInput zip = { .bytes = bytes };
  return news_unpack_is_zip (&zip) && news_unpack_has (&zip, WORKBOOK);
}

GArray *
news_workbook_read (GBytes *bytes, const NewsLayout *layout, GError **error)
{
  g_auto (Book) book = { { .bytes = bytes },
                         NEWS_MAX_WORKBOOK_SIZE,
                         g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
                         g_byte_array_new (),
                         g_ptr_array_new_with_free_func (g_free),
                         g_ptr_array_new_with_free_func (g_free),
                         .text = g_string_new (NULL),
                         g_array_new (FALSE, FALSE, sizeof (Line)) };
  g_autoptr (GArray) sheets = g_array_new (FALSE, FALSE, sizeof (NewsSheet));
  g_array_set_clear_func (sheets, sheet_clear);
  gboolean ok =
      read_member (&book, WORKBOOK, "workbook", take_workbook, error)
      && read_member (&book, "xl/_rels/workbook.xml.rels", "Relationship", take_relationship, error)
      && read_member (&book, g_hash_table_lookup (book.members, "styles"), "styleSheet",
                      take_styles, error)
      && read_member (&book, g_hash_table_lookup (book.members, "sharedStrings"), "si", take_string,
                      error);
  for (guint i = 0; ok && i < book.sheets->len; i += 2)
    ok = add_sheet (&book, i, layout, sheets, error);
  g_autofree char *left_out = note_on_hidden (&book);
  for (guint i = 0; i < sheets->len; i++)
    g_array_index (sheets, NewsSheet, i).left_out = g_strdup (left_out);
  for (guint i = 0; ok && i < sheets->len; i++)
    if (g_array_index (sheets, NewsSheet, i).fault == NULL)
      return g_steal_pointer (&sheets);
  if (ok)
    news_fail (error, NEWS_ERROR_INVALID, "%s%s%s",
               sheets->len > 0 ? g_array_index (sheets, NewsSheet, 0).fault
                               : "The workbook is empty",
               left_out != NULL ? ". " : "", left_out ?: "");
  return NULL;
}
