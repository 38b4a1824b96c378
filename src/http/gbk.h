/* GBK, for simple phone clients that know nothing else. */
#pragma once

#include <glib.h>

/* Whether @text (nullable), a charset or a header with one, names GBK or one of its kin. */
gboolean news_names_gbk (const char *text);

/* Returns: (transfer full) (nullable): @bytes as UTF-8, or NULL if they are that already or are not
 * GBK. */
char *news_gbk_to_text (const char *bytes);

/* Characters that GBK lacks become \u escapes, so nothing is lost. */
GBytes *news_json_to_gbk (const char *json);
