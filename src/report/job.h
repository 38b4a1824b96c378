/* A report in the making, and the kinds that fill one. */
#pragma once

#include "report/groups.h"

typedef struct
{
  NewsStore *store;
  const NewsReportRequest *request;
  const NewsDimension *dimensions[NEWS_REPORT_MAX_DIMENSIONS];
  guint n_dimensions;
  NewsFacts *facts; /* NULL for a history */
  NewsReport *report;
  GHashTable *captions; /* private */
} NewsReportJob;

gboolean news_report_counts (NewsReportJob *job, GError **error);
gboolean news_report_tone (NewsReportJob *job, GError **error);
gboolean news_report_share (NewsReportJob *job, GError **error);
gboolean news_report_rising (NewsReportJob *job, GError **error);
gboolean news_report_first (NewsReportJob *job, GError **error);
gboolean news_report_history (NewsReportJob *job, GError **error);
gboolean news_report_gaps (NewsReportJob *job, GError **error);

/* Adds columns, up to one with no name. The first of the numbers is charted. */
void news_job_add_columns (NewsReportJob *job, const NewsColumn *columns);

/* Valid until the next row. NULL, with a fault on the store's handle, past the limit of rows. */
NewsReportRow *news_job_add_row (NewsReportJob *job);

/* Returns a copy that lives as long as the report. */
const char *news_job_text (NewsReportJob *job, const char *format, ...) G_GNUC_PRINTF (2, 3);
const char *news_job_day (NewsReportJob *job, int day);

/* Sets the cell and the term at @index to a value. A path is shown from level @first_level on. */
void news_job_name (NewsReportJob *job, NewsReportRow *row, guint index,
                    const NewsDimension *dimension, const NewsMember *member, guint first_level);

/* Sorts by a column of numbers, the largest first, and applies the request's limit. */
void news_job_rank (NewsReportJob *job, guint column);
