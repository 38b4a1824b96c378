/* GMime, for mail and for pages saved as mail. */
#pragma once

#include <gmime/gmime.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GMimeMessage, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GMimeParser, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GMimeStream, g_object_unref)

#define NEWS_MIME_MAX_LINE 1000 /* RFC 5322's limit, with the line's end */

/* Returns: (transfer full): @bytes, or a copy with LF if their lines end with CR alone, as those of
 * old Macintosh files do. */
GBytes *news_mime_with_newlines (GBytes *bytes);

/* Returns: (transfer full) (nullable) */
GMimeMessage *news_mime_parse (GBytes *bytes);

/* Returns: (transfer full): a part's content or an enclosed message, with no transfer encoding. */
GBytes *news_mime_content (GMimeObject *object);

/* Whether a mail program has marked the message as deleted, and only waits to compact its folder.
 */
gboolean news_mime_is_deleted (GBytes *bytes);
