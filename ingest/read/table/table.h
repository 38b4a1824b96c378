/* Tables of stories: CSV, JSON Lines or a query's result, read a row at a time in flat memory.
 * The CSV reader and `import` both get their stories here. */
#pragma once

#include "base/error.h"
#include "ingest/read/fields.h"
#include "ingest/read/stream.h"

/* How a table is laid out. All zero means that it is to be found out. The table borrows it. */
typedef struct
{
  char separator;
  char quote;             /* 0 is the double quote */
  gboolean has_no_quotes; /* a quote is a character like any other */
  gboolean has_escapes;   /* \n, \t and \\, as MySQL and PostgreSQL write them */
  gboolean has_no_header; /* the columns are called 1, 2, 3… */
  guint skipped_lines;    /* at the top */
  char *charset;
  char *null;                    /* what stands for no value; else NULL and \N do */
  char *date_order;              /* "dmy" or "mdy" */
  char *date_format;             /* for strptime() */
  GTimeZone *zone;               /* of times that name none */
  char **columns[NEWS_N_FIELDS]; /* the columns that make up a field; empty for none */
} NewsLayout;

typedef struct
{
  gint64 line;
  GBytes *raw;
  char *fault;       /* why the row is malformed, or NULL */
  gboolean is_cut;   /* by the end of the file */
  gboolean is_ended; /* by a line end */
  GPtrArray *names;  /* of the cells; borrowed */
  GPtrArray *cells;  /* texts; borrowed */
  const char *file;  /* where the table is of several; borrowed */
} NewsRow;

/* What each kind of table provides. */
typedef struct NewsTable NewsTable;
struct NewsTable
{
  /* Fills the zeroed `row`, perhaps but for its cells. FALSE at the end or, with @error, a fault.
   */
  gboolean (*next) (NewsTable *table, GError **error);
  void (*split) (NewsTable *table);                        /* nullable; fills in the cells */
  NewsTable *(*reopen) (NewsTable *table, GError **error); /* another, at the first row */
  void (*free) (NewsTable *table);

  const NewsLayout *layout;
  const char *format;     /* for its stories, and the extension of their originals */
  GPtrArray *header;      /* nullable; the names of the columns, where all rows have the same */
  const char *date_order; /* once an ambiguous date has needed it */
  NewsRow row;
};

void news_table_free (NewsTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsTable, news_table_free)

/* Moves to the next row that is not empty. FALSE at the end or, with @error set, at a fault. */
gboolean news_table_next (NewsTable *table, GError **error);

/* The field that a column gives, by the layout or else by its name. */
NewsField news_layout_field (const NewsLayout *layout, const char *column);

/* How many fields these columns give; 0 unless a headline or a body is among them. */
guint news_layout_count_fields (const NewsLayout *layout, const GPtrArray *names);

/* The first column that the layout asks for and @names lacks, or NULL. */
const char *news_layout_missing_column (const NewsLayout *layout, const GPtrArray *names);

/* If the row's date could be day first or month first, reads the whole table to tell which.
 * Fails if no other row shows that, or if they disagree. */
gboolean news_table_settle_dates (NewsTable *table, NewsSettings *settings, GError **error);

/* Returns: (transfer full): what the row states, not yet made plain and tidy. A bad value is one
 * of its notes, and a row that states no text gets a fault. Settle the dates first. */
NewsRecord *news_table_record (NewsTable *table, NewsSettings *settings);

/* Plain or gzip. Each fails if the bytes are no such table. */
NewsTable *news_table_open_csv (GBytes *bytes, const NewsLayout *layout, GError **error);
NewsTable *news_table_open_json_lines (GBytes *bytes, const NewsLayout *layout);

/* The objects in JSON files, each of which holds one, several, or a list. It borrows @paths. */
NewsTable *news_table_open_json_files (const GPtrArray *paths, const NewsLayout *layout);

/* Returns: (transfer full): a stream of @bytes, through gzip if they are that. */
NewsStream *news_table_stream (GBytes *bytes);
