/* Background work that lives as long as a mount or a server. Of the processes on one store, one
 * runs it; another takes over within a second of its end. */
#pragma once

#include <glib.h>

typedef struct NewsServices NewsServices;

/* Call it after any fork. A service that cannot start says so on stderr, and the others go on.
 * Returns NULL if none can. */
NewsServices *news_services_start (const char *store_dir);
void news_services_stop (NewsServices *services);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsServices, news_services_stop)
