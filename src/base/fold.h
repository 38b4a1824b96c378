/* The form in which text is compared: case, accents, width and Chinese script make no difference.
 * Folded text is a key, never shown. */
#pragma once

#include <glib.h>

/* Returns: (transfer full): @text, which is valid UTF-8, folded, with its punctuation and spaces
 * kept. */
char *news_fold (const char *text);

/* One character folded, for scanners that must keep their place in the original text.
 * Gives 0 for an accent, and the first of several ("s" for ß). */
gunichar news_fold_char (gunichar character);

gboolean news_is_han (gunichar character);
