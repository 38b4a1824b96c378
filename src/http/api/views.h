/* The lists that `view=` names: those of the tree that are no query. */
#pragma once

#include "http/request.h"

/* Returns: (transfer full): the view's items (gint64) for the reader who asks, best first. */
GArray *news_view_items (NewsRequest *request, const char *name, GError **error);
