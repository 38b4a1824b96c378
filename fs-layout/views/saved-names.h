/* The names of the directories that mkdir makes: saved keywords and subscriptions. */
#pragma once

#include "fs-layout/views.h"

/* Returns: (transfer full): the query that a new directory's name stands for. A name with a leading
 * dot is NEWS_ERROR_DENIED, since file managers make .Trash-1000 unasked. */
char *news_name_query (const char *name, GError **error);

/* Whether @name is the one that news_value_name() gives, or another spelling of the value. */
gboolean news_name_is_for (const char *name, const char *value, gint64 number);
