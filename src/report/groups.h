/* GROUP BY with ROLLUP over a report's items, by counting sort.
 *
 * An item with two values of a dimension is in both groups, and once in the group above them. Two
 * levels of one facet stay in line: a region is listed only under its own country.
 *
 * A period with no items is a group too, unless that would make over 100,000 of them. */
#pragma once

#include "report/facts.h"
#include "report/report.h"

typedef struct NewsReportGroup NewsReportGroup;
struct NewsReportGroup
{
  const NewsReportGroup *parent;
  const NewsAxis *axis; /* NULL for the group of all items */
  guint32 member;
  guint depth;
  const guint32 *items; /* ascending */
  guint n_items;
};

typedef struct
{
  const NewsDimension *const *dimensions;
  guint n_dimensions;
  guint limit;    /* as in NewsReportRequest; it also leaves out the items with no value */
  guint smallest; /* groups of fewer items are passed over; with 0, not even empty periods */
  /* Called for each group after those within it: periods in order, others the largest first.
   * Returns FALSE to stop. */
  gboolean (*visit) (const NewsReportGroup *group, gpointer data);
  gpointer data;
} NewsGrouping;

void news_groups_each (NewsFacts *facts, const NewsGrouping *grouping);
