/* Talking to a reader process: starting and configuring it, and waiting for its replies within a
 * deadline. A runner and a cluster's worker both do. One thread, with which the process dies. */
#pragma once

#include "ingest/pipeline/process.h"

typedef struct
{
  const char *scratch_dir; /* borrowed */
  int niceness;
  gint64 timeout;                           /* seconds */
  gboolean (*is_abandoned) (gpointer data); /* asked while it waits */
  gpointer data;

  NewsProcess process;
  GBytes *configuration; /* as the process has it; nullable */
} NewsConversation;

typedef enum
{
  NEWS_ANSWERED,
  NEWS_DECLINED,
  NEWS_CRASHED,
  NEWS_HUNG,
  NEWS_ABANDONED, /* by us, while the process was still at it */
} NewsEnding;

/* Stops any process. */
void news_conversation_clear (NewsConversation *conversation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsConversation, news_conversation_clear)

/* Returns: (transfer full): what a reader needs of @settings (nullable). It holds no secret. */
GBytes *news_reader_configuration (NewsSettings *settings, GError **error);
gint64 news_read_timeout (NewsSettings *settings);

/* Leaves it with a process that has this configuration. */
gboolean news_conversation_prepare (NewsConversation *conversation, GBytes *configuration,
                                    GError **error);

/* Ends the READ request in @out with the file @fd, or if that is -1 with @bytes. */
void news_conversation_put_input (NewsConversation *conversation, GString *out, int fd,
                                  GBytes *bytes, NewsReadFlags flags);

/* Has the process answer the requests so far. */
void news_conversation_run (NewsConversation *conversation);

/* Sends what is unsent, and waits for the next reply. */
NewsEnding news_conversation_await (NewsConversation *conversation, guint64 input_size,
                                    guint8 *kind, NewsCursor *body);

/* Returns: (transfer full): how the process ended. */
char *news_conversation_kill (NewsConversation *conversation);

/* Returns: (transfer full): the error of an input that crashed or hung the reader twice. */
GError *news_conversation_blame (const NewsConversation *conversation, NewsEnding ending,
                                 const char *how);
