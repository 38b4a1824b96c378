/* A report as an SVG chart that needs no script, style sheet or font of its own. */
#pragma once

#include "report/report.h"

/* Columns on a true time axis for a series, and else bars for the first 40 rows. */
GString *news_report_svg (const NewsReport *report);
