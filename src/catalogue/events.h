/* Events. A merged event's number, and so its connector, leads to the one that took it in. */
#pragma once

#include "db/set.h"
#include "db/store.h"

/* Where an event's name came from. The numbers are stored. */
typedef enum
{
  NEWS_NAMED_BY_HEADLINE,
  NEWS_NAMED_IN_FORMAT_1, /* by a file or a user; deriving the event finds out which */
  NEWS_NAMED_BY_FILE,
  NEWS_NAMED_BY_USER,
} NewsNaming;

typedef struct
{
  gint64 event;
  char *name;
  int began; /* first and last day of its visible items, or 0 */
  int ended;
  guint items; /* visible */
  guint sources;
  guint media;     /* how many of the four types */
  int stars;       /* for its coverage */
  gboolean pinned; /* a user or a source shaped it, so likeness alone must not merge it */
} NewsEvent;

void news_event_free (NewsEvent *event);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsEvent, news_event_free)

/* For events and stories. @sql gives the number that took in ?1, or else ?1 itself. */
gint64 news_follow_merges (NewsStore *store, const char *sql, gint64 number);

/* Follows merges. Gives 0 if there never was such an event. */
gint64 news_event_resolve (NewsStore *store, gint64 event);

/* Follows merges. An event with no visible item is NEWS_ERROR_NOT_FOUND. */
NewsEvent *news_event_load (NewsStore *store, gint64 event, GError **error);
NewsSet *news_event_items (NewsStore *store, gint64 event, GError **error);

/* Returns: (transfer full): its first @limit visible items (gint64) in order of their moments,
 * whatever their zones. Undated ones come last. */
GArray *news_event_timeline (NewsStore *store, gint64 event, guint limit, GError **error);

/* The visible item whose headline names it, or else its first. */
gint64 news_event_leader (NewsStore *store, gint64 event);

/* Returns: (transfer full): the events (gint64) with a visible item that began on these days, by
 * that day. Days are yyyymmdd; 0 is undated. */
GArray *news_events_begun (NewsStore *store, int first_day, int last_day, GError **error);

/* In the rest, a fault sticks. */

gint64 news_event_create (NewsStore *store);
void news_event_merge (NewsStore *store, gint64 into, gint64 from);

/* For a user's name, which stays whatever becomes of the items. NULL takes it back. Pins it. */
void news_event_rename (NewsStore *store, gint64 event, const char *name);

/* Returns: (transfer full) (nullable): that name. */
char *news_event_given_name (NewsStore *store, gint64 event);

/* An event that is left empty leads to @event from then on. */
void news_event_move_item (NewsStore *store, gint64 item, gint64 event);

void news_event_pin (NewsStore *store, gint64 event);
gboolean news_event_is_pinned (NewsStore *store, gint64 event);

/* Records that a user or a file put items together in it, so likeness alone must not split it. */
void news_event_tie (NewsStore *store, gint64 event);
gboolean news_event_may_be_split (NewsStore *store, gint64 event);

/* The latest event with a visible item and this name, or 0. It reads every event. */
gint64 news_event_named (NewsStore *store, const char *name);

/* Keys tie stories to one event: packages, mails, stated names. 0 if the key is new. */
gint64 news_event_of_key (NewsStore *store, const char *key);
void news_event_set_key (NewsStore *store, const char *key, gint64 event);
