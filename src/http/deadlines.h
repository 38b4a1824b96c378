/* Ends connections whose request comes too slowly. libmicrohttpd's own timeout starts again with
 * each byte, so a client that trickles would hold its place for ever. Thread-safe. */
#pragma once

#include <glib.h>

typedef struct NewsDeadlines NewsDeadlines;
typedef struct NewsDeadline NewsDeadline;

/* On a connection that @is_encrypted, a late request cannot be told why it ends. */
NewsDeadlines *news_deadlines_new (guint seconds, gboolean is_encrypted);
void news_deadlines_free (NewsDeadlines *deadlines);

/* For the life of a connection, which starts as idle. @fd must stay open until the second. */
NewsDeadline *news_deadline_add (NewsDeadlines *deadlines, int fd);
void news_deadline_remove (NewsDeadline *deadline);

typedef enum
{
  NEWS_AWAIT_REQUEST, /* the connection is idle */
  NEWS_AWAIT_REST,    /* of the head, or the body */
  NEWS_AWAIT_NOTHING, /* it is the server's turn */
} NewsAwaited;

/* Gives the client the whole time for that. */
void news_deadline_await (NewsDeadline *deadline, NewsAwaited awaited);

/* Each kilobyte of a body earns another second, up to the whole time. */
void news_deadline_note_bytes (NewsDeadline *deadline, gsize size);

guint news_deadlines_count (NewsDeadlines *deadlines);
