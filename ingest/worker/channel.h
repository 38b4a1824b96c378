/* Messages over the socket between the pipeline and a reader process: a kind, a length and bytes.
 * Both directions are buffered, so that many small messages cost one system call. */
#pragma once

#include "base/varint.h"

#define NEWS_CHANNEL_MAX_FILES 64

typedef struct NewsChannel NewsChannel;

/* Takes @fd. Only a channel that @takes_files receives descriptors. */
NewsChannel *news_channel_new (int fd, gboolean takes_files);
void news_channel_free (NewsChannel *channel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsChannel, news_channel_free)

/* Append the message's body to the returned buffer, then end it. */
GString *news_channel_begin (NewsChannel *channel, guint8 kind);
void news_channel_end (NewsChannel *channel);

/* Sends the borrowed @fd with the next flush; the other side takes them in the same order. */
void news_channel_attach_file (NewsChannel *channel, int fd);

/* Returns: (transfer full): the next descriptor received, or -1. */
int news_channel_take_file (NewsChannel *channel);

gsize news_channel_unsent (const NewsChannel *channel);

typedef enum
{
  NEWS_CHANNEL_DONE,
  NEWS_CHANNEL_TIMED_OUT, /* call again to go on */
  NEWS_CHANNEL_BROKEN,
} NewsChannelResult;

/* Both give up after @timeout milliseconds without progress; -1 is never. */
NewsChannelResult news_channel_flush (NewsChannel *channel, int timeout);

/* @body is borrowed until the next call. */
NewsChannelResult news_channel_receive (NewsChannel *channel, int timeout, guint8 *kind,
                                        NewsCursor *body);
