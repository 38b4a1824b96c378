/* What an item needs, beside its stories, to be the same in another store. A fault sticks. */
#pragma once

#include "db/store.h"

/* Returns: (transfer full): the names of a version's parts, but for its original. */
GPtrArray *news_version_renditions (NewsStore *store, gint64 version);

/* Unix times. */
gint64 news_version_arrived (NewsStore *store, gint64 version);
void news_version_set_arrived (NewsStore *store, gint64 version, gint64 arrived);

/* Returns: (transfer full) (nullable): the name that a user or a source gave the event. */
char *news_event_given_name (NewsStore *store, gint64 event);
