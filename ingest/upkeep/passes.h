/* The longer passes of the upgrade from format 1. The reindex after them works out what each item
 * shows. */
#pragma once

#include "db/upgrade.h"

/* Records what format 1 did not: the state that a wire's original gives, and each id's scope. */
gboolean news_upgrade_versions (NewsStore *store, gint64 first, gint64 end, GError **error);

/* Separates the articles that were wrongly one item, and joins those that an id failed to. */
gboolean news_upgrade_identities (NewsStore *store, gint64 first, gint64 end, GError **error);

/* Format 1 filed a reprint of a hidden article apart, and visible. This joins
 * them, so that the article's kill or embargo holds for both. It needs the holds and the word index
 * to be up to date. */
gboolean news_upgrade_reprints (NewsStore *store, NewsProgressFunc progress, GError **error);

/* A table's id 1041.0 is read as 1041, but release 0.1.0 stored it as it was. */
gboolean news_upgrade_decimal_ids (NewsStore *store, GError **error);

/* A purge in format 1 left an attachment or association inside its container's original, and kept
 * no note of which that was. So the containers are read again. */
gboolean news_complete_old_purges (NewsStore *store, NewsProgressFunc progress, GError **error);
