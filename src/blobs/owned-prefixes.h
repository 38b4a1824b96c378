/* Whose objects are whose. An owned prefix is the prefix under which one store uploads: the setting
 * `blobs` and a level named after the store's folder, which a rename keeps and no copy has.
 *
 * A copy of a store's folder goes on reading its original's owned prefixes. It removes nothing
 * there, and leaves a claim in each, so that the original removes nothing either.
 *
 * A promoted standby owns them. Its claim bears the number of its promotion, and binds only the
 * stores that have seen fewer: the primaries before it, which cannot void it. */
#pragma once

#include "db/store.h"
#include "s3/s3.h"

/* The store's folder for closed upload batches, and for its notes of claims and adoptions. */
#define NEWS_S3_NOTES_FOLDER "uploads"

/* The level within an owned prefix that holds its claims. */
#define NEWS_CLAIMS "copies"

/* Returns: (transfer full): the owned prefix that gets the store's uploads. It ends in a slash. */
char *news_owned_prefix_current (NewsStore *store);

/* Returns: (transfer full): the owned prefix of an object, or of an upload batch's prefix. */
char *news_owned_prefix_of (const char *url);

gboolean news_owned_prefix_is_own (NewsStore *store, const char *owned_prefix);

/* Makes it so, and asks nothing of S3. */
gboolean news_owned_prefix_note_adopted (NewsStore *store, const char *owned_prefix,
                                         GError **error);

/* Returns: (transfer full): the last level of the store's prefix on this host, for a @place. */
char *news_owned_prefix_level (NewsStore *store, const char *place);

/* The same for its own folder: a name that no other store has. */
char *news_owned_prefix_own_level (NewsStore *store);

/* Returns: (transfer full): the owned prefixes that hold the store's objects, in use or doomed. It
 * costs a look-up for each. */
GPtrArray *news_owned_prefixes (NewsStore *store);

/* For the column `url` and the owned prefix ?1: '0' follows '/'. */
#define NEWS_IN_OWNED_PREFIX "url > ?1 AND url < rtrim(?1, '/') || '0'"

/* Claims another store's owned prefix if this one uses it, and else takes the claim back. It makes
 * no request if that was done before. */
gboolean news_owned_prefix_settle_claim (NewsStore *store, NewsS3 *s3, const char *owned_prefix,
                                         GError **error);

/* Fails with NEWS_ERROR_DENIED if a promoted standby has taken it, or, unless
 * @ignores_copies, if a copy has claimed it. */
gboolean news_owned_prefix_check_claims (NewsStore *store, NewsS3 *s3, const char *owned_prefix,
                                         gboolean ignores_copies, GError **error);

/* Takes all of a standby's owned prefixes from its primary, for the promotion of that number. */
gboolean news_owned_prefixes_take_over (NewsStore *store, NewsS3 *s3, guint promotion,
                                        GError **error);

/* Makes all of the store's owned prefixes its own, and voids the claims on them. */
gboolean news_owned_prefixes_adopt (NewsStore *store, GError **error);

/* Stops counting the doomed objects of other stores. */
gboolean news_owned_prefixes_forget_foreign (NewsStore *store, GError **error);
