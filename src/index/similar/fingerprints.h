/* Fingerprints: what the comparer keeps of each item. They hold hashes and no text.
 *
 * A fingerprint is always read together with its item's row, so it shows the item's present event,
 * date and state, whatever users have done. Each handle keeps those that it read last, until either
 * row changes. A fault of these functions fails the transaction, and
 * news_fingerprints_ok() reports it. */
#pragma once

#include "catalogue/items.h"

#define NEWS_FINGERPRINT_KEYS 16
#define NEWS_TOPIC_TERMS 80

/* Terms from the weightiest down. From the top, each has 5 bits of weight, 3 flags and a hash. */
typedef struct
{
  guint count;
  gboolean is_chinese;
  guint32 terms[NEWS_TOPIC_TERMS];
} NewsTopic;

typedef struct
{
  gint64 item;
  gint64 label;
  gboolean by_user;
  guint16 source;       /* a hash of its name, or 0 */
  gboolean is_timeless; /* a text that has no date and tells of no day */
  guint n_keys;
  guint32 keys[NEWS_FINGERPRINT_KEYS];
  NewsTopic topic;

  /* Of the item; not saved. */
  NewsType type;
  NewsState state;
  int day;
  gint64 event;
} NewsFingerprint;

void news_fingerprint_save (NewsStore *store, const NewsFingerprint *print);

/* Returns whether there is one. */
gboolean news_fingerprint_load (NewsStore *store, gint64 item, NewsFingerprint *print);

/* Has the processor fetch one that will be loaded soon. */
void news_fingerprint_prefetch (NewsStore *store, gint64 item);

/* Fills @fingerprints with up to @limit fingerprints of the items after @item, and returns their
 * number. */
guint news_fingerprints_after (NewsStore *store, gint64 item, NewsFingerprint *prints, guint limit);

/* The same for the first and the last items of an event that are visible. */
guint news_fingerprints_of_event (NewsStore *store, gint64 event, NewsFingerprint *prints,
                                  guint limit);

/* The same for a story: items of its first and its last events. */
guint news_fingerprints_of_story (NewsStore *store, gint64 story, NewsFingerprint *prints,
                                  guint limit);

/* Returns: (transfer full): the first @limit versions (gint64) of @item that have a date. */
GArray *news_fingerprint_dated_versions (NewsStore *store, gint64 item, guint limit);

/* How many items an event has, counting no further than @limit. */
guint news_fingerprints_count_of_event (NewsStore *store, gint64 event, guint limit);

/* The highest item that has a fingerprint, or 0. */
gint64 news_fingerprints_last (NewsStore *store);

/* The first and last day of an event, or 0. */
void news_fingerprints_event_days (NewsStore *store, gint64 event, int *began, int *ended);

/* A category's number, given on first use, and back. The text is the caller's. */
gint64 news_label_for (NewsStore *store, const char *category);
char *news_label_category (NewsStore *store, gint64 label);

gboolean news_fingerprints_ok (NewsStore *store, GError **error);
