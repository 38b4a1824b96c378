/* Reports: tables of figures about the visible items that match a query. See
 * docs/reference/reports.md. */
#pragma once

#include "report/named-query.h"

#define NEWS_REPORT_MAX_DIMENSIONS 4
#define NEWS_REPORT_MAX_ROWS 2000000

/* Every field may be NULL or 0. A wrong one is NEWS_ERROR_USAGE. */
typedef struct
{
  /* "counts" (the default), "compare", "rising", "share", "first", "tone", "gaps", or "history",
   * whose query is an item's id. That one also tells of hidden items, so it is for the owner alone.
   */
  const char *kind;
  const char *by;     /* dimensions, between commas; each kind has a default */
  const char *query;  /* compare: what counts as all news */
  const char *as_of;  /* a date or time. It also counts what has been deleted since. */
  guint limit;        /* of each dimension: the largest values, or the latest periods */
  gboolean rollup;    /* counts, tone, compare: add subtotals and the total */
  guint days;         /* rising: the length of the recent period; gaps: the shortest gap */
  const char *until;  /* rising: the last day of the recent period */
  gboolean for_owner; /* allows "history" */
  char **compared;    /* compare: its queries */
  const char *names;  /* compare: for those, between commas */
} NewsReportRequest;

typedef struct
{
  const char *name;
  gboolean is_number;
  int decimals;
} NewsColumn;

typedef struct
{
  const char *text; /* NULL where the items have no value, and where a subtotal spans them all */
  double number;    /* NAN if there is none */
} NewsCell;

typedef struct
{
  NewsCell *cells;
  guint depth; /* how many dimensions it names: fewer than all in a subtotal */
  /* What each dimension adds to the query that finds its items; NULL if no query can say it. */
  const char *terms[NEWS_REPORT_MAX_DIMENSIONS];
  guint32 period; /* in a series: its place in time, in steps of 1 */
  guint topic;    /* in a comparison */
} NewsReportRow;

typedef struct NewsReport
{
  const char *kind;
  char *title;
  char *note;      /* nullable: what a reader must know about the figures */
  char *query;     /* NULL if the rows stand for no items */
  GArray *columns; /* NewsColumn: the dimensions, then the rest */
  guint n_dimensions;
  guint charted;      /* the column that a chart draws */
  gboolean is_series; /* its one dimension, besides a topic, is time */
  gboolean has_rollup;
  /* Of a comparison; else empty. The topic is then the first dimension, and each group has one row
   * for each NewsNamedQuery in turn. */
  GPtrArray *topics;
  struct NewsReport *totals; /* of a comparison with dimensions: the same without them */
  GArray *rows;              /* NewsReportRow */
  GStringChunk *texts;       /* owns every text of the rows */
} NewsReport;

NewsReport *news_report_make (NewsStore *store, const NewsReportRequest *request, GError **error);
void news_report_free (NewsReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsReport, news_report_free)

/* A comparison with one row for each group, and for each topic the columns @measures, which end at
 * NULL. They are called @headings, where NULL is the topic's name. It borrows @report's texts. */
NewsReport *news_report_pivot (const NewsReport *report, const char *const *measures,
                               const char *const *headings);

gboolean news_report_is_kind (const char *name);

/* A row as an object with a key for each column; "query", which finds the row's items, or null;
 * and in a roll-up "rollup", the number of dimensions that the row sums over. */
json_t *news_report_row_json (const NewsReport *report, const NewsReportRow *row);

/* { "kind", "title", "note", "dimensions": [names], "columns": [names], "charted": name,
 *   "series": bool, "rows": [objects] } */
json_t *news_report_json (const NewsReport *report);
