/* Sees that uploads get filed. It tells whichever process serves the inbox, and serves it itself
 * only while there is work and nobody else, so that a mount can start beside the server. */
#pragma once

#include <glib.h>

typedef struct NewsUploadDispatcher NewsUploadDispatcher;

/* Also takes up what an earlier run left. */
NewsUploadDispatcher *news_upload_dispatcher_start (const char *store_dir);
void news_upload_dispatcher_stop (NewsUploadDispatcher *dispatcher);

/* Says that a file has been put into the inbox. Returns at once. */
void news_upload_dispatcher_call (NewsUploadDispatcher *dispatcher);

/* Has an incomplete file read as it is. */
gboolean news_upload_dispatcher_accept (NewsUploadDispatcher *dispatcher, const char *file,
                                        GError **error);
