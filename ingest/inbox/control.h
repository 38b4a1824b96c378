/* How another process asks the one that serves the inbox: a socket in the store, with one JSON
 * request and one answer for each connection. Asking writes nothing, so it works on a full disk. */
#pragma once

#include "base/json.h"

typedef struct NewsControl NewsControl;

/* Returns: (transfer full): the answer. Runs on the control's own thread. */
typedef json_t *(*NewsControlFunc) (const json_t *request, gpointer data);

/* For the holder of the inbox's lock. Returns NULL if the socket cannot be made. */
NewsControl *news_control_start (const char *store_dir, NewsControlFunc func, gpointer data);
void news_control_stop (NewsControl *control);

/* Returns: (transfer full): the answer, or NULL if nobody gives one. */
json_t *news_control_ask (const char *store_dir, const json_t *request);
