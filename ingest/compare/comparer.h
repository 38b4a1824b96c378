/* Comparing a story with what the store holds: is it a copy, and which event does it report?
 * The cost for one story does not grow with the store. All calls are inside a write transaction. */
#pragma once

#include "base/record.h"
#include "db/store.h"

typedef struct NewsComparer NewsComparer;

typedef struct
{
  gint64 copy_of;    /* the item that the story reprints or revises, or 0 */
  gboolean is_full;  /* it is the full text of that item's trimmed story */
  gint64 event;      /* otherwise the event that it joins, or 0 for a new one */
  gint64 also_event; /* a second event that the story shows to be the same happening, or 0 */
  float similarity;  /* to the first */
} NewsMatch;

NewsComparer *news_comparer_new (NewsStore *store);
void news_comparer_free (NewsComparer *comparer);

/* Starts a batch: takes in the settings, and what other writers or a rollback have changed. */
gboolean news_comparer_begin (NewsComparer *comparer, GError **error);

/* May also improve found.category from what the store has learnt. */
gboolean news_comparer_match (NewsComparer *comparer, NewsRecord *record, NewsMatch *match,
                              GError **error);

/* Remembers a story that was filed as, or under, @item. */
gboolean news_comparer_learn (NewsComparer *comparer, const NewsRecord *record, gint64 item,
                              gint64 event, gboolean is_copy, GError **error);

/* Remembers an item's story anew, after a sidecar or a transcript has added to it. An item that is
 * alone, or brings its event's first words, is then grouped as if it arrived now. */
gboolean news_comparer_relearn (NewsComparer *comparer, const NewsRecord *record, gint64 item,
                                GError **error);

/* Learns from a category (nullable) that a user gave to an item. */
gboolean news_comparer_learn_category (NewsComparer *comparer, gint64 item, const char *category,
                                       GError **error);

/* For `reindex`, which weighs the items and chains their events as if they arrived again: the first
 * call comes before all items, the second is for each in order, and the third comes after them.
 * Events stay as they are, and copies are found at every moment in between. */
void news_comparer_forget_terms (NewsComparer *comparer);
gboolean news_comparer_reprint (NewsComparer *comparer, const NewsRecord *record, gint64 item,
                                GError **error);
gboolean news_comparer_renew_candidates (NewsComparer *comparer, GError **error);
