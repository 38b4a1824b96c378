/* Answers that are workbooks. */
#pragma once

#include "export/workbook.h"
#include "http/request.h"

/* Of @table if that is not NULL, and else of @report, with its items if @with_items. */
gboolean news_reply_workbook (NewsWebRequest *request, const NewsItemTable *table,
                              const NewsReport *report, gboolean with_items, GError **error);
