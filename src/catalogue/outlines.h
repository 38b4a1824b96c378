/* What the catalogue knows of a version apart from its record.
 *
 * Where a stored text is damaged, readers get an outline in its place, so that one item cannot take
 * a whole listing with it. A write transaction never gets one, so nothing is derived from it. */
#pragma once

#include "base/record.h"
#include "db/store.h"

/* Returns: (transfer full): type, name or id, source and day, and the title if its item shows it.
 */
NewsRecord *news_version_outline (NewsStore *store, gint64 version, GError **error);

/* Returns: (transfer full): that, fit to be shown. Its abstract and a note tell of the damage, and
 * so does a line on stderr, once for each handle and if the item is visible. */
NewsRecord *news_outline_for_damaged (NewsStore *store, gint64 version, GError **error);

/* Sets @error to the same words, and returns FALSE. */
gboolean news_version_fail_damaged (NewsStore *store, gint64 version, GError **error);
