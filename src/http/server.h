/* The HTTP front: the API and the reader, over the same queries and views as the tree.
 *
 * A few threads move bytes, and answer only from memory. Whatever needs the store, a password hash
 * or a repackaged clip waits its turn at one of several thread pools, so that one kind of slow
 * request cannot hold up another. What is kept in memory is dropped at every commit. */
#pragma once

#include "base/json.h"
#include "db/store.h"

#define NEWS_DEFAULT_LISTEN "127.0.0.1:8080"

typedef struct NewsServer NewsServer;

typedef struct
{
  char *listen;      /* "HOST:PORT", "[::1]:PORT" or "PORT"; port 0 takes a free one */
  char *certificate; /* PEM files; both or neither */
  char *key;
  gboolean is_read_only; /* it files no uploads and changes no item */
  gboolean stands_by;    /* nor does it yet, as the store cannot be written */

  /* Returns: (transfer full): what `newsfs status --json` prints. */
  json_t *(*status) (NewsStore *store);
} NewsServerOptions;

NewsServer *news_server_start (const char *store_dir, const NewsServerOptions *options,
                               GError **error);
void news_server_stop (NewsServer *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsServer, news_server_stop)

/* For a server that stands by. Between the two it has no handle on the store, as none that was
 * opened read-only may remain when the process starts to write. With @can_write it takes up its
 * work. */
void news_server_pause (NewsServer *server);
void news_server_resume (NewsServer *server, gboolean can_write);

/* Borrowed: "http://127.0.0.1:8080/". */
const char *news_server_url (NewsServer *server);

/* Returns: (transfer full) (nullable): the link that makes the admin, if the store has none. */
char *news_server_setup_url (NewsServer *server);
