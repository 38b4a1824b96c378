/* What a user has read, the preferences that follow from it, and the items that suit them.
 *
 * Only the readings are stored; preferences are worked out from the visible ones when asked for.
 * Each change is a transaction of its own. */
#pragma once

#include "catalogue/items.h"

#define NEWS_READINGS_KEPT 500
#define NEWS_FOR_YOU_COUNT 50

/* The user opened these items. That marks them read in their subscriptions and, unless their
 * habits are off, is remembered and counts for hot pictures. */
gboolean news_note_reading (NewsStore *store, const char *user, const gint64 *items, guint n_items,
                            GError **error);

typedef struct
{
  gint64 item;
  gint64 microsecond; /* g_get_real_time() */
} NewsItemOpening;

/* The same for NewsItemOpenings of a moment ago. One from before the habits were last cleared or
 * switched on is not remembered. */
gboolean news_note_openings (NewsStore *store, const char *user, const GArray *openings,
                             GError **error);

/* The user searched and was shown these @hits (gint64). The pictures among the first count for
 * hot pictures; with none, or while another writer is busy, nothing is written. */
gboolean news_note_search (NewsStore *store, const char *user, const GArray *hits, GError **error);

gboolean news_habits_are_on (NewsStore *store, const char *user);

/* While they are off nothing is remembered and nothing suggested; what was remembered stays. */
gboolean news_habits_switch (NewsStore *store, const char *user, gboolean on, GError **error);
gboolean news_habits_clear (NewsStore *store, const char *user, GError **error);

typedef struct
{
  gint64 item;
  gint64 at;
} NewsReading;

/* Returns: (transfer full): the NewsReadings of visible items, the latest first. */
GArray *news_readings (NewsStore *store, const char *user, GError **error);

typedef struct
{
  const char *kind; /* "category", "person", "place", "source" or "event" */
  char *name;
  gint64 number; /* the tag or event */
  guint readings;
  double weight; /* the strongest has 1 */
} NewsPreference;

/* Returns: (transfer full): the strongest NewsPreferences, in that order. */
GPtrArray *news_preferences (NewsStore *store, const char *user, GError **error);

/* Returns: (transfer full): {"on", "preferences": [{"kind", "name", "readings", "weight"}],
 * "read": [{"id", "title", "at"}]}. */
json_t *news_habits_json (NewsStore *store, const char *user, GError **error);

/* Returns: (transfer full): unread items (gint64) of @within (NULL: all), the most fitting first.
 */
GArray *news_for_you (NewsStore *store, const char *user, const NewsSet *within, guint limit,
                      GError **error);
