/* The stored form of records.
 *
 * A record is packed and compressed. Most of a text's record repeats its original, so where that
 * pays it is compressed against the original and holds little more than what analysis found. It can
 * then be read only while the original is sound. The original never depends on the record. */
#pragma once

#include "base/record.h"
#include "db/db.h"

/* Returns: (transfer full): @record as it is stored for @version, or by itself if that is 0.
 * @original (nullable) saves reading the version's original from the store. */
GBytes *news_record_encode (NewsStore *store, const NewsRecord *record, gint64 version,
                            GBytes *original);

/* Returns: (transfer full): the packed record of @version, whose stored form is in column 0. */
GBytes *news_record_decode (NewsStore *store, NewsRows *rows, gint64 version, GError **error);

/* Whether a version's record is as @record would be stored. */
gboolean news_version_is_recorded_as (NewsStore *store, gint64 version, const NewsRecord *record);
