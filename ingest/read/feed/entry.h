/* What entries of XML and JSON feeds have in common. */
#pragma once

#include "ingest/read/reader.h"

/* The whole message of the failure for a sound feed that is empty. */
#define NEWS_NO_ENTRIES "It holds no feed entries"

/* Returns: (transfer full) (nullable): @link as a web address, resolved against @base (nullable).
 */
char *news_entry_resolve (const char *link, const char *base);

/* Returns: (transfer full) (nullable): a title that is plain text, on one line. Blogging programs
 * leave numbered references such as "&#8217;" in those, which are decoded. */
char *news_entry_plain_title (const char *text);

/* Settles what the entry left open. @updated (nullable) orders its versions; @home (nullable) is
 * the feed's site. */
void news_entry_finish (NewsRecord *record, const char *updated, const char *home,
                        const NewsInput *input);

/* Returns: (transfer full) (nullable): the host of @url (nullable), with no "www.". */
char *news_entry_host (const char *url);
