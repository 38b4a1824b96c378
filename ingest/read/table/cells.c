#include "ingest/read/table/cells.h"

#include <csv.h>

#define BUFFER_STEP (32 * 1024)

typedef struct csv_parser Parser;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Parser, csv_free)

typedef enum
{
  QUOTES_STRICT,
  QUOTES_LOOSE, /* a quoted cell may hold quotes that are not doubled */
  QUOTES_NONE,
} Quotes;

typedef enum
{
  WHOLE,
  MISQUOTED,
  UNCLOSED,
  UNDECODABLE,
  NO_LINE,
} Outcome;

typedef struct
{
  NewsTableScanner *lines;
  const NewsLayout *layout;
  char separator;
  GPtrArray *cells;
  gboolean is_whole;
  gboolean is_ended;
} Record;

/* \N is left for the table, to which it means no value. */
static void
unescape (char *cell)
{
  static const char letters[] = "ntr0", meanings[] = "\n\t\r ";
  char *out = cell;
  for (const char *at = cell; *at != '\0'; at++)
    {
      gboolean is_escape = *at == '\\' && at[1] != '\0' && at[1] != 'N';
      const char *letter = is_escape ? strchr (letters, *++at) : NULL;
      *out++ = *(letter != NULL ? meanings + (letter - letters) : at);
    }
  *out = '\0';
}

static void
end_cell (void *text, size_t length, void *data)
{
  Record *record = data;
  char *cell = g_strndup (length > 0 ? text : "", length);
  if (record->layout->has_escapes)
    unescape (cell);
  /* So that the cell is the same however its line breaks were saved. */
  if (strchr (cell, '\r') != NULL && strchr (cell, '\n') == NULL)
    g_strdelimit (cell, "\r", '\n');
  g_ptr_array_add (record->cells, cell);
}

static void
end_record (G_GNUC_UNUSED int terminator, void *data)
{
  ((Record *) data)->is_whole = TRUE;
}

static int
is_line_feed (unsigned char byte)
{
  return byte == '\n';
}

/* Strict parsing also stops at a quote inside a cell that is not quoted, which is harmless. */
static gboolean
feed (Parser *parser, Record *record, const char *text, gsize length)
{
  for (gsize done = 0;
       (done += csv_parse (parser, text + done, length - done, end_cell, end_record, record))
       < length;
       done++)
    {
      if (parser->quoted || csv_error (parser) != CSV_EPARSE)
        return FALSE;
      csv_set_opts (parser, CSV_REPALL_NL);
      csv_parse (parser, text + done, 1, end_cell, end_record, record);
      csv_set_opts (parser, CSV_REPALL_NL | CSV_STRICT);
    }
  return TRUE;
}

/* Goes on from the lines already read ahead, for at most @max_lines more. */
static Outcome
parse (Record *record, Quotes quotes, guint max_lines)
{
  g_auto (Parser) parser;
  csv_init (&parser, CSV_REPALL_NL | (quotes == QUOTES_STRICT ? CSV_STRICT : 0));
  csv_set_blk_size (&parser, BUFFER_STEP);
  csv_set_delim (&parser, record->separator);
  csv_set_quote (&parser, quotes == QUOTES_NONE ? '\0' : record->layout->quote ?: '"');
  g_ptr_array_set_size (record->cells, 0);
  record->is_whole = FALSE;

  Outcome outcome = NO_LINE;
  for (NewsScannedLine line; max_lines-- > 0 && news_scanner_read (record->lines, &line);
       outcome = UNCLOSED)
    {
      record->is_ended = line.is_ended;
      if (line.text == NULL)
        return UNDECODABLE;
      /* By itself libcsv also ends a row at a CR, but it then makes no call for each byte. */
      csv_set_term_func (&parser,
                         memchr (line.text, '\r', line.length) != NULL ? is_line_feed : NULL);
      if (!feed (&parser, record, line.text, line.length) || !feed (&parser, record, "\n", 1))
        return MISQUOTED;
      if (record->is_whole)
        return WHOLE;
    }
  return outcome;
}

static gboolean
next_line_fits (Record *record, Quotes quotes, guint width)
{
  return parse (record, quotes, 1) == WHOLE && record->cells->len == width;
}

static gboolean
first_line_fits (Record *record, Quotes quotes, guint width)
{
  news_scanner_rewind (record->lines);
  return next_line_fits (record, quotes, width);
}

/* A file that is cut inside a quoted cell and one with a stray quote both end with the quote open.
 * In the second, the next line is a row of its own. */
static gboolean
is_cut_in_quotes (Record *record, guint width)
{
  first_line_fits (record, QUOTES_NONE, width);
  if (next_line_fits (record, QUOTES_STRICT, width))
    return FALSE;
  news_scanner_rewind (record->lines);
  parse (record, QUOTES_STRICT, G_MAXUINT);
  return TRUE;
}

gboolean
news_cells_read (NewsTableScanner *lines, const NewsLayout *layout, char separator, guint width,
                 GPtrArray *cells, NewsRow *row)
{
  Record record = { lines, layout, separator, cells };
  Outcome outcome = parse (&record, layout->has_no_quotes ? QUOTES_NONE : QUOTES_STRICT, G_MAXUINT);
  if (outcome == UNDECODABLE)
    row->fault = g_strdup ("The row has bytes that are no text in the file's encoding");
  else if (outcome == UNCLOSED && is_cut_in_quotes (&record, width))
    {
      row->fault = g_strdup ("The file ends inside a quoted cell of this row");
      row->is_cut = TRUE;
    }
  else if (outcome == UNCLOSED || outcome == MISQUOTED)
    {
      /* An opening quote is part of the text if it closes before the cell ends, or between tabs,
       * as programs that write those seldom quote. */
      news_scanner_rewind (lines);
      gboolean is_text = parse (&record, QUOTES_STRICT, 1) == MISQUOTED || separator == '\t';
      gboolean fits = first_line_fits (&record, QUOTES_LOOSE, width)
                      || (first_line_fits (&record, QUOTES_NONE, width) && is_text);
      if (!fits)
        row->fault = g_strdup ("A quote in the row is not closed, or is not doubled");
    }
  row->is_ended = record.is_ended;
  return outcome != NO_LINE;
}
