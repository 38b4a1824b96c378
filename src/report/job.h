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

  /* Private. */
  GHashTable *captions;
  NewsDimension own_dimensions[NEWS_REPORT_MAX_DIMENSIONS];
} NewsReportJob;

gboolean news_report_counts (NewsReportJob *job, GError **error);
gboolean news_report_tone (NewsReportJob *job, GError **error);
gboolean news_report_share (NewsReportJob *job, GError **error);
gboolean news_report_compare (NewsReportJob *job, GError **error);
gboolean news_report_rising (NewsReportJob *job, GError **error);
gboolean news_report_first (NewsReportJob *job, GError **error);
gboolean news_report_history (NewsReportJob *job, GError **error);
gboolean news_report_gaps (NewsReportJob *job, GError **error);

/* Takes @title. */
NewsReport *news_report_new (const char *kind, char *title, const char *query);

/* The visible items that match, at the time of @past unless that is NULL. */
NewsSet *news_job_find (NewsReportJob *job, const NewsPast *past, const NewsQuery *query,
                        GError **error);

/* Fills the cells of news_tone_columns for @items. @tones are by item. */
extern const NewsColumn news_tone_columns[];
void news_tones_measure (const gint32 *tones, const guint32 *items, guint count, NewsCell *cells);

/* Adds a column for each of the job's dimensions, which end those of the report. */
void news_job_add_dimensions (NewsReportJob *job);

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

/* The same for a group and those around it, from @index on. */
void news_job_name_group (NewsReportJob *job, NewsReportRow *row, guint index,
                          const NewsReportGroup *group);

/* Sorts by a column of numbers, the largest first, and applies the request's limit. */
void news_job_rank (NewsReportJob *job, guint column);
