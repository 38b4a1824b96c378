#include "export/sheets.h"

#include "base/fields.h"
#include "export/workbook.h"
#include "render/report-text.h"

#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#define CUT_MARK " [cut]"
#define TITLE_LENGTH 26 /* of Excel's 31, which leaves room for a number */

/* A sheet may have 65,530 links, and each is held in memory. */
#define MAX_LINKS 10000
#define MAX_LINK_BYTES 255

/* From about here on, texts could pass the 4 GB of a plain zip file, which more programs read. */
#define ROWS_FOR_ZIP64 200000

NewsWorkbook *
news_workbook_begin (const char *path, guint64 n_rows, GError **error)
{
  if (g_file_test (path, G_FILE_TEST_EXISTS) && !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    {
      news_fail (error, NEWS_ERROR_USAGE, "A workbook goes to a file, and %s is none", path);
      return NULL;
    }
  g_autofree char *draft = g_strconcat (path, ".XXXXXX", NULL);
  int fd = g_mkstemp_full (draft, O_WRONLY | O_CLOEXEC, 0666);
  if (fd < 0)
    {
      news_fail_errno (error, "Cannot write %s", path);
      return NULL;
    }
  close (fd);

  NewsWorkbook *workbook = g_new0 (NewsWorkbook, 1);
  workbook->path = g_strdup (path);
  workbook->draft = g_steal_pointer (&draft);
  workbook->book = workbook_new_opt (
      workbook->draft, &(lxw_workbook_options){ .constant_memory = LXW_TRUE,
                                                .tmpdir = (char *) g_get_tmp_dir (),
                                                .use_zip64 = n_rows >= ROWS_FOR_ZIP64 });
  static const char *const forms[NEWS_N_STYLES] = {
    "@", "@", "yyyy-mm-dd", "General", "0.0", "0.00"
  };
  for (NewsCellStyle style = 0; style < NEWS_N_STYLES; style++)
    format_set_num_format (workbook->styles[style] = workbook_add_format (workbook->book),
                           forms[style]);
  format_set_bold (workbook->styles[NEWS_STYLE_HEADING]);
  format_set_bottom (workbook->styles[NEWS_STYLE_HEADING], LXW_BORDER_THIN);
  return workbook;
}

static void
note (NewsWorkbook *workbook, lxw_error result)
{
  workbook->fault = workbook->fault ?: result;
}

static void
end_sheet (NewsWorkbook *workbook)
{
  if (workbook->sheet != NULL && workbook->row > 0)
    note (workbook,
          worksheet_autofilter (workbook->sheet, 0, 0, workbook->row, workbook->headings->len - 1));
  workbook->sheet = NULL;
}

gboolean
news_workbook_finish (NewsWorkbook *workbook, gboolean is_whole, GError **error)
{
  end_sheet (workbook);
  note (workbook, workbook_close (workbook->book));
  gboolean succeeded = is_whole
                       && (workbook->fault == LXW_NO_ERROR
                           || news_fail (error, NEWS_ERROR_FAILED, "Cannot write %s: %s",
                                         workbook->path, lxw_strerror (workbook->fault)))
                       && (rename (workbook->draft, workbook->path) == 0
                           || news_fail_errno (error, "Cannot write %s", workbook->path));
  if (!succeeded)
    unlink (workbook->draft);
  g_free (workbook->path);
  g_free (workbook->draft);
  g_free (workbook->title);
  g_clear_pointer (&workbook->headings, g_ptr_array_unref);
  g_free (workbook);
  return succeeded;
}

/* A reader takes _x0041_ for the letter A, and XML has no U+FFFE or U+FFFF. */
static GString *
fit_to_cell (NewsWorkbook *workbook, const char *text)
{
  GString *cell = g_string_sized_new (MIN (strlen (text), NEWS_WORKBOOK_CELL_LENGTH));
  gsize length = 0, before_mark = 0;
  for (const char *at = text, *next; *at != '\0'; at = next)
    {
      next = g_utf8_next_char (at);
      gboolean is_escape = *at == '_' && at[1] == 'x'
                           && strspn (at + 2, "0123456789abcdefABCDEF") == 4 && at[6] == '_';
      if (is_escape)
        g_string_append (cell, "_x005F_");
      else if (next - at == 1)
        g_string_append_c (cell, *at);
      else
        g_string_append_unichar (cell, (g_utf8_get_char (at) | 1) == 0xffff ? 0xfffd
                                                                            : g_utf8_get_char (at));
      length += is_escape ? strlen ("_x005F_") : next - at == 4 ? 2 : 1;
      if (length <= NEWS_WORKBOOK_CELL_LENGTH - strlen (CUT_MARK))
        before_mark = cell->len;
      if (length > NEWS_WORKBOOK_CELL_LENGTH)
        {
          workbook->n_cut++;
          return g_string_append (g_string_truncate (cell, before_mark), CUT_MARK);
        }
    }
  return cell;
}

static void
add_styled_text (NewsWorkbook *workbook, const char *text, NewsCellStyle style)
{
  lxw_col_t column = workbook->column++;
  if (text == NULL || *text == '\0' || workbook->sheet == NULL)
    return;
  g_autofree char *valid = g_utf8_validate (text, -1, NULL) ? NULL : g_utf8_make_valid (text, -1);
  g_autoptr (GString) cell = fit_to_cell (workbook, valid ?: text);
  /* Older Excels show a long text as ### in a cell that is formatted as text. */
  lxw_format *format = cell->len <= G_MAXUINT8 ? workbook->styles[style] : NULL;
  note (workbook,
        worksheet_write_string (workbook->sheet, workbook->row, column, cell->str, format));
}

static gboolean
has_sheet (const NewsWorkbook *workbook, const char *name)
{
  return workbook_validate_sheet_name (workbook->book, name) != LXW_NO_ERROR
         || g_ascii_strcasecmp (name, "History") == 0; /* Excel keeps that for itself */
}

static double
width_of (const char *heading)
{
  if (news_is_among (heading, "title abstract snippet body comments text"))
    return 60;
  if (news_is_among (heading,
                     "event story_name url path people organisations places topic source byline"
                     " person organisation value"))
    return 26;
  return CLAMP (news_text_width (heading) + 4, 12, 40);
}

static void
begin_sheet (NewsWorkbook *workbook)
{
  end_sheet (workbook);
  g_autofree char *name = g_strdup (workbook->title);
  for (guint number = 2; has_sheet (workbook, name); number++)
    news_text_replace (&name, g_strdup_printf ("%s %u", workbook->title, number));
  workbook->sheet = workbook_add_worksheet (workbook->book, name);
  workbook->row = workbook->column = 0;
  if (workbook->sheet == NULL)
    {
      note (workbook, LXW_ERROR_CREATING_TMPFILE);
      return;
    }
  worksheet_freeze_panes (workbook->sheet, 1, 0);
  for (guint i = 0; i < workbook->headings->len; i++)
    {
      worksheet_set_column (workbook->sheet, i, i, width_of (workbook->headings->pdata[i]), NULL);
      add_styled_text (workbook, workbook->headings->pdata[i], NEWS_STYLE_HEADING);
    }
}

/* Only letters and digits are kept, since many marks are barred, or need quoting in a chart. */
static char *
sheet_title (const char *wanted)
{
  g_autofree char *valid = g_utf8_make_valid (wanted, -1);
  GString *title = g_string_new (NULL);
  guint length = 0;
  for (const char *at = valid; *at != '\0' && length < TITLE_LENGTH; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);
      gboolean is_kept = g_unichar_isalnum (character) && character <= G_MAXUINT16;
      if (!is_kept && (length == 0 || title->str[title->len - 1] == ' '))
        continue;
      g_string_append_unichar (title, is_kept ? character : ' ');
      length++;
    }
  return g_strchomp (g_string_free (g_string_append (title, length > 0 ? "" : "Sheet"), FALSE));
}

void
news_workbook_add_table (NewsWorkbook *workbook, const char *title, const GPtrArray *headings)
{
  end_sheet (workbook);
  news_text_replace (&workbook->title, sheet_title (title));
  g_clear_pointer (&workbook->headings, g_ptr_array_unref);
  workbook->headings = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < headings->len; i++)
    g_ptr_array_add (workbook->headings, g_strdup (headings->pdata[i]));
  begin_sheet (workbook);
}

void
news_workbook_add_row (NewsWorkbook *workbook)
{
  if (workbook->row + 1 == LXW_ROW_MAX)
    begin_sheet (workbook);
  workbook->row++;
  workbook->column = 0;
}

void
news_workbook_add_text (NewsWorkbook *workbook, const char *text)
{
  add_styled_text (workbook, text, NEWS_STYLE_TEXT);
}

void
news_workbook_add_link (NewsWorkbook *workbook, const char *url)
{
  /* Excel refuses a whole file for one link that is malformed. */
  if (url == NULL || workbook->sheet == NULL || workbook->n_links == MAX_LINKS
      || strlen (url) > MAX_LINK_BYTES
      || !g_regex_match_simple (
          "^https?://\\w[\\w.-]*(:\\d{1,4})?([/?]([\\w/?&=.,;:~+-]|%[[:xdigit:]]{2})*)?\\z", url,
          G_REGEX_RAW, 0)
      || !g_str_is_ascii (url))
    {
      news_workbook_add_text (workbook, url);
      return;
    }
  workbook->n_links++;
  note (workbook,
        worksheet_write_url (workbook->sheet, workbook->row, workbook->column++, url, NULL));
}

void
news_workbook_add_day (NewsWorkbook *workbook, const char *day)
{
  /* Excel's calendar is right only from here on. */
  if (g_strcmp0 (day, "1900-03-01") < 0 || !g_ascii_isdigit (*day) || workbook->sheet == NULL)
    {
      news_workbook_add_text (workbook, day);
      return;
    }
  char *rest;
  lxw_datetime date = { (int) strtol (day, &rest, 10) };
  date.month = (int) strtol (rest + 1, &rest, 10);
  date.day = (int) strtol (rest + 1, NULL, 10);
  note (workbook, worksheet_write_datetime (workbook->sheet, workbook->row, workbook->column++,
                                            &date, workbook->styles[NEWS_STYLE_DAY]));
}

void
news_workbook_add_number (NewsWorkbook *workbook, double number, int decimals)
{
  lxw_col_t column = workbook->column++;
  if (!isnan (number) && workbook->sheet != NULL)
    note (workbook,
          worksheet_write_number (workbook->sheet, workbook->row, column, number,
                                  workbook->styles[NEWS_STYLE_WHOLE + MIN (decimals, 2)]));
}
