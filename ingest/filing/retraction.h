/* What other items took from an item goes when that is hidden: a category that only it had stated,
 * and what a package says of it. The category comes back once a visible item states it again; until
 * then the table `ruled_items` notes who lost it. The package's words do not. */
#pragma once

#include "db/store.h"

/* Within a transaction: for all that has been hidden, restored or filed since @change of the
 * history. */
gboolean news_retract_since (NewsStore *store, gint64 change, GError **error);

/* The same for a whole store of format 1. */
gboolean news_retract_all (NewsStore *store, GError **error);
