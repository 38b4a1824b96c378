/* The sections of `status`. A feature adds a function here and a row in status.c. */
#pragma once

#include "cli/command.h"

/* Adds keys to @status, which is also printed as text, and a sentence to @problems for each thing
 * that needs the user. An error becomes a problem too. */
typedef gboolean (*NewsStatusSection) (NewsStore *store, json_t *status, json_t *problems,
                                       GError **error);

/* Returns: (transfer full): every section, and "problems". */
json_t *news_status_json (NewsStore *store);

gboolean news_status_subscriptions (NewsStore *store, json_t *status, json_t *problems,
                                    GError **error);
gboolean news_status_speech (NewsStore *store, json_t *status, json_t *problems, GError **error);
gboolean news_status_blobs (NewsStore *store, json_t *status, json_t *problems, GError **error);
gboolean news_status_replica (NewsStore *store, json_t *status, json_t *problems, GError **error);
gboolean news_status_cluster (NewsStore *store, json_t *status, json_t *problems, GError **error);
