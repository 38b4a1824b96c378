/* English inflection. The index keeps words as they are written, so that `word*` is exact and
 * filing stems nothing; a query asks for each form in turn. */
#pragma once

#include <glib.h>

/* Returns: (transfer full): @word, which is folded, and its plurals and tenses. Some of them are no
 * real words. */
GPtrArray *news_word_forms (const char *word);
