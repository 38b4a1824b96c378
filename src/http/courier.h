/* Sees that uploads get filed. It tells whichever process serves the inbox, and serves it itself
 * only while there is work and nobody else, so that a mount can start beside the server. */
#pragma once

#include <glib.h>

typedef struct NewsCourier NewsCourier;

/* Also takes up what an earlier run left. */
NewsCourier *news_courier_start (const char *store_dir);
void news_courier_stop (NewsCourier *courier);

/* Says that a file has been put into the inbox. Returns at once. */
void news_courier_call (NewsCourier *courier);

/* Has an incomplete file read as it is. */
gboolean news_courier_accept (NewsCourier *courier, const char *file, GError **error);
