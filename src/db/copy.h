/* Work on the catalogue as a whole, for backup and repair. */
#pragma once

#include "db/store.h"

/* Opens a catalogue as it is: of any format, or empty. Its writes keep no checksums. */
NewsStore *news_store_connect (const char *dir, GError **error);

/* Makes the catalogue of @sink that of @source, page by page and in one transaction. */
gboolean news_catalogue_copy (NewsStore *source, NewsStore *sink, GError **error);

/* With @is_raw, the handle's writes fire no triggers and keep no checksums. */
void news_store_set_raw (NewsStore *store, gboolean is_raw);

/* Makes the catalogue in @dir the schema `backup` of the handle. Detach it outside a
 * transaction; that does no harm if nothing is attached. */
void news_catalogue_attach (NewsStore *store, const char *dir, gboolean is_writable);
void news_catalogue_detach (NewsStore *store);
