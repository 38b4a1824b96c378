/* What `view=` names: the directories of the tree that are no query. */
#pragma once

#include "http/api/selection.h"

/* Narrows @selection, which has its query, to a view as the reader who asks sees it. */
gboolean news_selection_set_view (NewsSelection *selection, NewsWebRequest *request,
                                  const char *name, GError **error);
