/* The programs that `newsfs` starts, and the modules that they load on first use. */
#pragma once

#include "base/error.h"

/* Returns: (transfer full): its path beside the running program, or else where it is installed. */
char *news_helper_path (const char *name);

/* The address of @symbol in @module, which stays loaded for the life of the process. */
gpointer news_helper_load (const char *module, const char *symbol, GError **error);
