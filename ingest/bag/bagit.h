/* The BagIt layout itself, whatever the payload. */
#pragma once

#include "blobs/blobs.h"

#include <stdio.h>

typedef struct NewsBagWriter NewsBagWriter;

NewsBagWriter *news_bag_writer_new (const char *dir, GError **error);

/* Removes an unfinished bag. */
void news_bag_writer_free (NewsBagWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsBagWriter, news_bag_writer_free)

/* @path is below "data/" and has no "%", CR or LF. */
gboolean news_bag_writer_copy (NewsBagWriter *writer, const char *path, NewsBlob *blob,
                               GError **error);

/* The same for a file that the caller writes. Closing takes @file, and reports a failed write. */
FILE *news_bag_writer_open (NewsBagWriter *writer, const char *name, GError **error);
gboolean news_bag_writer_close (NewsBagWriter *writer, const char *path, FILE *file,
                                GError **error);

/* Writes the tag files, and makes the bag durable. @info is further lines for bag-info.txt. */
gboolean news_bag_writer_finish (NewsBagWriter *writer, const char *info, GError **error);

/* Checks that the bag is complete and every checksum right.
 * Returns: (transfer full): a table whose keys are the paths of its payload, all plain files. */
GHashTable *news_bag_verify (const char *dir, GError **error);
