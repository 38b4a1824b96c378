/* Originals that hold other articles than their own: a mail its attachments, a ninjs article its
 * associations, a NewsML-G2 package the headlines of its parts, a newspaper page all its articles.
 *
 * While one of those articles is hidden, such an original is withheld, and every front gives a
 * stand-in that has the item's own article alone. A purge puts the stand-in in its place for good.
 * Whether an original is withheld is worked out at each reading, so no change of state is missed.
 */
#pragma once

#include "catalogue/items.h"

typedef enum
{
  NEWS_ORIGINAL_WHOLE,
  NEWS_ORIGINAL_WITHHELD,
  NEWS_ORIGINAL_REPLACED, /* by its stand-in, which is now the stored original */
} NewsOriginalState;

/* Notes what an article that was just filed as @version holds, and which mails hold it. @version is
 * 0 for one that was turned away because it had been purged. May be repeated. */
void news_enclosures_note (NewsStore *store, gint64 version, const NewsRecord *record);

/* Replaces the originals that hold an item which is about to be purged. */
void news_enclosures_purge (NewsStore *store, gint64 item);

/* Keeps the article with this id out of stand-ins and later containers. The above does so too. */
void news_enclosures_purge_id (NewsStore *store, const char *id);

/* Returns: (transfer full): the versions (gint64) whose own text quotes a hidden article, where
 * either has changed since @change of the history. Each is given once. */
GArray *news_enclosures_take_quoting (NewsStore *store, gint64 change);

NewsOriginalState news_original_state (NewsStore *store, gint64 version);

/* Borrowed, and nullable: the ending of the file's name, and a note for the item. */
const char *news_original_extension (NewsOriginalState state, const NewsRecord *record);
const char *news_original_note (NewsOriginalState state);

/* Returns: (transfer full): what is given for an original that is withheld. @record is that of
 * @version. */
GBytes *news_original_stand_in (NewsStore *store, gint64 version, const NewsRecord *record);

/* The same, of the original that @holder has, which is a backup of @store. */
GBytes *news_original_stand_in_from (NewsStore *store, NewsStore *holder, gint64 version,
                                     const NewsRecord *record);

/* Whether it is a package whose text still has what it said of its parts. */
gboolean news_version_quotes_parts (NewsStore *store, gint64 version);

/* These put @bytes, or the stand-in, in the place of the original, within a transaction. */
void news_original_set (NewsStore *store, gint64 version, GBytes *bytes);
void news_original_replace (NewsStore *store, gint64 version);

/* Returns: (transfer full) (nullable): at most the first @limit bytes of the stored original. */
GBytes *news_original_read (NewsStore *store, gint64 version, gsize limit);
