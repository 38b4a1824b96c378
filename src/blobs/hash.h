/* A blob's SHA-256 as the name of its file. */
#pragma once

#include "base/record.h"

/* Returns: (transfer full): in hex. */
char *news_hash_text (const guint8 *hash);

/* Reads the hash with which the name of a blob's file, or of a staged one, begins. */
gboolean news_hash_parse (const char *name, guint8 *hash);
