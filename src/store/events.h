/* Events. A merged event's number, and so its connector, leads to the one that took it in. */
#pragma once

#include "store/set.h"
#include "store/store.h"

typedef struct
{
  gint64 event;
  char *name;
  int began; /* first and last day of its visible items, or 0 */
  int ended;
  guint items; /* visible */
  guint sources;
  int stars; /* for its coverage */
} NewsEvent;

void news_event_free (NewsEvent *event);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsEvent, news_event_free)

/* Follows merges. Gives 0 if there never was such an event. */
gint64 news_event_resolve (NewsStore *store, gint64 event);

/* Follows merges. An event with no visible item is NEWS_ERROR_NOT_FOUND. */
NewsEvent *news_event_load (NewsStore *store, gint64 event, GError **error);
NewsSet *news_event_items (NewsStore *store, gint64 event, GError **error);

gint64 news_event_create (NewsStore *store, GError **error);
gboolean news_event_merge (NewsStore *store, gint64 into, gint64 from, GError **error);
gboolean news_event_rename (NewsStore *store, gint64 event, const char *name, GError **error);
gboolean news_event_move_item (NewsStore *store, gint64 item, gint64 event, GError **error);
