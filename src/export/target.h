/* Where an export goes: a folder or a prefix on S3. Names are paths inside it. */
#pragma once

#include "db/store.h"

typedef struct NewsTarget NewsTarget;

/* Makes and locks a folder. Two exports from one store to S3 take turns too. */
NewsTarget *news_target_open (NewsStore *store, const char *where, GError **error);
void news_target_close (NewsTarget *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsTarget, news_target_close)

/* Borrowed: the place as Hadoop names it. */
const char *news_target_location (NewsTarget *target);

/* Borrowed: the files that were there when it was opened, with their sizes. */
GHashTable *news_target_files (NewsTarget *target);

/* Returns: (transfer full): the text of one of those files. */
char *news_target_read (NewsTarget *target, const char *name, GError **error);

/* Returns: (transfer full): the local path at which to write @name before putting it. */
char *news_target_draft (NewsTarget *target, const char *name);

/* Moves the draft into place in one step. */
gboolean news_target_put (NewsTarget *target, const char *name, GError **error);

/* Makes a folder's drafts durable, and all that was put or removed. */
gboolean news_target_settle (NewsTarget *target, GError **error);

/* Returns once the text, and all that was put or removed before it, is durable. */
gboolean news_target_put_text (NewsTarget *target, const char *name, const char *text,
                               GError **error);

/* Also removes a folder that it leaves empty. */
gboolean news_target_remove (NewsTarget *target, const char *name, GError **error);
