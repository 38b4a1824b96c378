/* The history: one entry for each change to an item, in the order of their commits. Mounts,
 * subscriptions and exports follow it, and reports replay it. */
#pragma once

#include "catalogue/items.h"

typedef struct
{
  gint64 change;
  gint64 at; /* Unix time */
  gint64 item;
  /* The item after the change. */
  NewsState state;
  gint64 event;
  guint copies;
  const gint64 *tags;
  guint tag_count;
} NewsChange;

/* Returns FALSE to stop. @change is borrowed. */
typedef gboolean (*NewsChangeFunc) (const NewsChange *change, gpointer data);

/* The number of the last change, to any item or to this one; or 0. */
gint64 news_history_last (NewsStore *store);
gint64 news_item_last_change (NewsStore *store, gint64 item);

gboolean news_history_each (NewsStore *store, gint64 after, NewsChangeFunc func, gpointer data,
                            GError **error);

/* Adds an entry for each visible item of an event or story, when what is said of that changes. */
void news_history_note_event (NewsStore *store, gint64 event);
void news_history_note_story (NewsStore *store, gint64 story);
