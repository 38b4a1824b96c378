/* The four ways of sending a batch, and what they share. */
#pragma once

#include "render/bulletin.h"

#define NEWS_SEND_SECONDS 30

typedef struct
{
  NewsStore *store;
  const NewsSubscription *subscription;
  const char *target;
  const NewsSet *items; /* visible */
  char id[17];          /* the same each time that this batch is tried */
  gint64 retry_after;   /* set by a way whose receiver asked for so many seconds */
} NewsDelivery;

typedef struct
{
  /* Runs in the snapshot in which the items are visible. */
  GBytes *(*pack) (const NewsDelivery *delivery, GError **error);
  gboolean (*send) (NewsDelivery *delivery, GBytes *content, GError **error);
} NewsCarrier;

extern const NewsCarrier news_carrier_atom, news_carrier_mail, news_carrier_webhook,
    news_carrier_command;

/* Links lead into the tree at the setting subscribe.links. */
NewsDigestOptions news_delivery_options (const NewsDelivery *delivery, NewsDigestKind kind);
GBytes *news_delivery_text (const NewsDelivery *delivery, GError **error);

/* Runs a program with @input on its stdin and @environment (NULL: ours). It fails,
 * with the program's first words on stderr, unless that exits 0 within NEWS_SEND_SECONDS. */
gboolean news_run_program (char **argv, char **environment, GBytes *input, GError **error);
