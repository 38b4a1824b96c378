/* Takes from a reader process all that reading does not need, for good and for its children too. */
#pragma once

#include <glib.h>

/* Afterwards it has no network and bounded memory, reads only the system's programs, fonts and
 * data, and writes only in @scratch_dir, if any. A kernel without Landlock or seccomp is no error.
 */
gboolean news_confine (const char *scratch_dir, GError **error);
