/* The alias format, for the shipped lists and the user's: "Barack Obama = Obama, 奥巴马". */
#pragma once

#include <glib.h>

/* Returns: (transfer full): a GStrv for each person, the key first; or NULL, naming the line. */
GPtrArray *news_aliases_parse (const char *text, GError **error);
