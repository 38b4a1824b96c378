/* The tokens in a feed's address are kept out of its items. They would get there as the file's
 * name, through relative links, and in the addresses that a private feed gives its entries. */
#pragma once

#include "db/sweep.h"
#include "ingest/sources/visit.h"

/* Puts "..." for each in a staged story's fields and, if that is an entry's, in its original. */
gboolean news_secrets_remove (NewsFeedVisit *visit, NewsRecord *record, GError **error);

/* The same for the items of a store of format 1. */
gboolean news_secrets_upgrade (NewsStore *store, NewsProgressFunc progress, GError **error);
