/* The pages of a scan or a fax. */
#pragma once

#include "ingest/media/picture/decode.h"

/* Whether @image is of a TIFF with more pages, or with pixels that are not square. */
gboolean news_pages_need_layout (VipsImage *image);

/* Returns: (transfer full) (nullable): as many of the @count pages as fit into one JPEG, side by
 * side in so many @columns. Notes it in @record if some do not. */
GPtrArray *news_pages_decode (NewsMediaJob *job, const VipsImage *first, int count,
                              NewsRecord *record, int *columns, GError **error);
