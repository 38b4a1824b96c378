/* Takes a request from its first line to its answer, as libmicrohttpd's callbacks.
 *
 * While a thread pool works on a request its connection is suspended, so only one thread touches it
 * at a time. A body is read only after its sender has been let in. @data is the NewsServer. */
#pragma once

#include <glib.h>
#include <microhttpd.h>

void news_exchange_on_connection (void *data, struct MHD_Connection *connection, void **context,
                                  enum MHD_ConnectionNotificationCode code);
void *news_exchange_on_first_line (void *data, const char *uri, struct MHD_Connection *connection);
enum MHD_Result news_exchange_on_progress (void *data, struct MHD_Connection *connection,
                                           const char *path, const char *method,
                                           const char *version, const char *body, size_t *size,
                                           void **context);
void news_exchange_on_end (void *data, struct MHD_Connection *connection, void **context,
                           enum MHD_RequestTerminationCode code);

/* What the threads of the thread pools run. */
void news_exchange_work (gpointer job, gpointer data);
