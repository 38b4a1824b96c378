/* The text of tags in media files. */
#pragma once

#include <glib.h>

/* ID3, RIFF and IPTC tags are Latin-1 by their standards, and GBK or UTF-8 in the files of many
 * programs. Takes the tag's bytes, or the UTF-8 that a library made of them as Latin-1.
 * Returns: (transfer full) (nullable): tidy UTF-8, or NULL for NULL and for nothing but space. */
char *news_tag_text (const char *value);
