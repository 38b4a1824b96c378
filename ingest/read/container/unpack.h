/* libarchive, for archives and for the documents that are zip files. */
#pragma once

#include <archive.h>
#include <archive_entry.h>

#include "ingest/read/reader.h"

typedef struct archive NewsArchive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsArchive, archive_read_free)

gboolean news_unpack_is_zip (const NewsInput *input);

/* A compressed file that is no archive opens as one member, of ARCHIVE_FORMAT_RAW.
 * Fails with NEWS_ERROR_INCOMPLETE for a zip file that lacks its directory. */
NewsArchive *news_unpack_open (const NewsInput *input, GError **error);

/* Moves to the next regular file. Sets *@entry to NULL at the end. */
gboolean news_unpack_next (NewsArchive *archive, struct archive_entry **entry, GError **error);

/* Returns: (transfer full): the member's path in UTF-8, with no way out of its folder. */
char *news_unpack_name (struct archive_entry *entry);

/* Returns: (transfer full): the current member, or NULL with NEWS_ERROR_LIMIT past @limit bytes.
 * A large one is a mapped file in the scratch folder of @sink (nullable). */
GBytes *news_unpack_read (NewsArchive *archive, guint64 limit, NewsSink *sink, GError **error);

gboolean news_unpack_has (const NewsInput *input, const char *name);
GBytes *news_unpack_named (const NewsInput *input, const char *name, guint64 limit, GError **error);
