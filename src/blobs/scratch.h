/* For those who tidy the store's files. Inside the store only. */
#pragma once

#include <glib.h>

/* Reads the SHA-256 with which the name of a blob's file, or of a staged one, begins. */
gboolean news_hash_parse (const char *name, guint8 *hash);
