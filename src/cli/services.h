/* Background work that lives as long as a mount or a server. Of the processes on one store, one
 * runs it; another takes over within a second of its end. */
#pragma once

#include <glib.h>

/* A row of the table in services.c. */
typedef struct
{
  const char *name; /* for messages */
  /* Starts threads of its own and returns its state, or NULL with @error set. */
  gpointer (*start) (const char *store_dir, GError **error);
  GDestroyNotify stop;
} NewsService;

typedef struct NewsServices NewsServices;

/* Call it after any fork. A service that cannot start says so on stderr, and the others go on. */
NewsServices *news_services_start (const char *store_dir);
void news_services_stop (NewsServices *services);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsServices, news_services_stop)
