/* Prints: what the comparer keeps of each item. They hold hashes and no text.
 *
 * A print is always read together with its item's row, so it shows the item's present event, date
 * and state, whatever users have done. A fault of these functions fails the transaction, and
 * news_prints_ok() reports it. */
#pragma once

#include "store/items.h"

#define NEWS_PRINT_KEYS 16
#define NEWS_TOPIC_TERMS 56

/* Terms from the weightiest down. Each has a weight in its top byte and a hash below. */
typedef struct
{
  guint count;
  guint32 terms[NEWS_TOPIC_TERMS];
} NewsTopic;

typedef struct
{
  gint64 item;
  gint64 label;
  gboolean by_user;
  guint n_keys;
  guint32 keys[NEWS_PRINT_KEYS];
  NewsTopic topic;

  /* Of the item; not saved. */
  NewsType type;
  NewsState state;
  int day;
  gint64 event;
} NewsPrint;

void news_print_save (NewsStore *store, const NewsPrint *print);

/* Returns whether there is one. */
gboolean news_print_load (NewsStore *store, gint64 item, NewsPrint *print);

/* Fills @prints with up to @limit prints of the items after @item, and returns their number. */
guint news_prints_after (NewsStore *store, gint64 item, NewsPrint *prints, guint limit);

/* The same for the first and the last items of an event, leaving out those in the trash. */
guint news_prints_of_event (NewsStore *store, gint64 event, NewsPrint *prints, guint limit);

/* How many items an event has, counting no further than @limit. */
guint news_prints_count_of_event (NewsStore *store, gint64 event, guint limit);

/* The highest item that has a print, or 0. */
gint64 news_prints_last (NewsStore *store);

/* The first and last day of an event, or 0. */
void news_prints_event_days (NewsStore *store, gint64 event, int *began, int *ended);

/* A category's number, given on first use, and back. The text is the caller's. */
gint64 news_label_for (NewsStore *store, const char *category);
char *news_label_category (NewsStore *store, gint64 label);

gboolean news_prints_ok (NewsStore *store, GError **error);
