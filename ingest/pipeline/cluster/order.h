/* Filling an order with a confined reader process: the same one that reads on a single machine. */
#pragma once

#include "ingest/pipeline/cluster/message.h"
#include "ingest/pipeline/conversation.h"

/* The caller sets the first two, which are borrowed. */
typedef struct
{
  GBytes *message;
  NewsConversation *conversation;

  NewsCursor rest;
  GBytes *configuration;
  char *their_prefix; /* nullable, as is the next */
  char *own_prefix;   /* within it, for this attempt alone */
  NewsDepot depot;
} NewsWorkOrder;

void news_order_clear (NewsWorkOrder *order);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsWorkOrder, news_order_clear)

/* Appends the payload of replies to @answer. An input that cannot be read is a reply and no error.
 */
gboolean news_order_fill (NewsWorkOrder *order, GString *answer, GError **error);

/* Removes what was uploaded for it. */
void news_order_undo (NewsWorkOrder *order);
