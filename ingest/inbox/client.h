/* The inbox as a command sees it, whether or not a mount serves it. */
#pragma once

#include "base/json.h"

/* Returns: (transfer full): {"served", "waiting", "working", "incomplete": [{"file", "reason"}],
 * "problems": [text]}. Changes nothing. */
json_t *news_inbox_report (const char *store_dir);

/* For a mount that is starting: has a client that serves the inbox let go of it. */
void news_inbox_ask_for (const char *store_dir);

/* Asks the process that serves the inbox, and serves it itself whenever there is none. */
typedef struct NewsInboxClient NewsInboxClient;

NewsInboxClient *news_inbox_client_new (const char *store_dir);
void news_inbox_client_free (NewsInboxClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsInboxClient, news_inbox_client_free)

/* Has @file, as the report names it, read as it is. NEWS_ERROR_NOT_FOUND if it is not there. */
gboolean news_inbox_client_accept (NewsInboxClient *client, const char *file, GError **error);

/* Whether any of what was dropped before the first call is still being dealt with; FALSE also with
 * @error set. After the second function, it covers what has been dropped since. */
gboolean news_inbox_client_is_busy (NewsInboxClient *client, guint64 *files_left, GError **error);
void news_inbox_client_look_again (NewsInboxClient *client);

typedef void (*NewsInboxProgress) (guint64 files_left, gpointer data);

/* Waits for what was dropped before the call. Returns: (transfer full): the report after that. */
json_t *news_inbox_client_wait (NewsInboxClient *client, NewsInboxProgress progress, gpointer data,
                                GError **error);
