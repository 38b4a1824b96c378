/* Serving HTTP, for `serve` and for `mount --listen`. */
#pragma once

#include "cli/command.h"
#include "http/server.h"

/* clang-format off */
#define NEWS_SERVER_OPTIONS(options, listen_help) \
  { "listen", 0, 0, G_OPTION_ARG_STRING, &(options).listen, listen_help, "HOST:PORT" }, \
  { "tls-cert", 0, 0, G_OPTION_ARG_FILENAME, &(options).certificate, \
    "Serve HTTPS with this certificate chain, in PEM", "FILE" }, \
  { "tls-key", 0, 0, G_OPTION_ARG_FILENAME, &(options).key, "Its private key, in PEM", "FILE" }
/* clang-format on */

/* Starts the server, and prints its address and any link that makes the admin. */
NewsServer *news_serve (const char *store_dir, NewsServerOptions options, GError **error);
