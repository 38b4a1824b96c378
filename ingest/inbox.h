/* The inbox: a real folder in the store, whose settled files go through the pipeline.
 *
 * A front writes into news_inbox_dir() and says what it is doing; paths are relative to that
 * folder. A file is taken when it has no writer, no temporary name, and has been still for two
 * seconds; or at once, if it was uploaded or has just lost such a name. It leaves only once it is
 * durably stored, or for the rejected folder. Thread-safe. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

/* In the mode of a file that was synced and then moved in, which needs no journal to vouch for it.
 * No front lets a writer set it. */
#define NEWS_INBOX_CAME_WHOLE S_ISVTX

typedef struct NewsInbox NewsInbox;

/* Called from the inbox's thread, with no lock held, after @path has left the inbox. */
typedef void (*NewsInboxLeft) (const char *path, gpointer data);

/* Starts the pipeline and takes up what an earlier run left. One process at a time serves a store's
 * inbox; in a second this fails with NEWS_ERROR_UNAVAILABLE. */
NewsInbox *news_inbox_start (const char *store_dir, NewsInboxLeft left, gpointer data,
                             GError **error);

/* Abandons conversions in progress; their files stay for the next start. */
void news_inbox_stop (NewsInbox *inbox);

/* Call before opening or creating @path for writing, so that it cannot leave meanwhile. */
void news_inbox_writer_opened (NewsInbox *inbox, const char *path);

/* Call before a writer's close() returns. After a crash, a file counts as whole only if it has not
 * grown since. */
void news_inbox_writer_flushed (NewsInbox *inbox, const char *path);

/* @killed: a signal ended the writer or a write failed, so the file is held as incomplete until
 * written again. */
void news_inbox_writer_closed (NewsInbox *inbox, const char *path, gboolean killed);

/* Call after a sync, and after the close of a file that was synced: until its closing is on disk
 * too, a power cut would leave it held as incomplete. Returns 0 or an errno. */
int news_inbox_sync (NewsInbox *inbox);

/* Call after truncate, link, unlink or a change of attributes. */
void news_inbox_changed (NewsInbox *inbox, const char *path);

/* Renames a file or folder, open writers and all. Returns 0 or an errno. */
int news_inbox_rename (NewsInbox *inbox, const char *from, const char *to, unsigned flags);

/* Return: (transfer full): the two real folders behind inbox/ and rejected/. */
char *news_inbox_dir (const char *store_dir);
char *news_rejected_dir (const char *store_dir);
