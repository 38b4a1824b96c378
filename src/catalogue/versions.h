/* Finding and writing the versions of items. Records here have been analysed and staged.
 * A fault sticks, so that the transaction cannot commit. */
#pragma once

#include "catalogue/items.h"
#include "catalogue/standing.h"

typedef struct
{
  gint64 item; /* 0 for none */
  gint64 version;
} NewsFound;

/* A version with the record's original, `ref` and source. */
NewsFound news_version_find_same (NewsStore *store, const NewsRecord *record);

/* A version of a visible item with the record's original, under whatever name. */
NewsFound news_version_find_twin (NewsStore *store, const NewsRecord *record);

/* Returns: (transfer full): the last few versions (gint64) with an id, the newest first. */
GArray *news_versions_with_id (NewsStore *store, const char *scope, const char *id);

/* Returns: (transfer full): the versions of its item that have its id. */
NewsSet *news_version_with_revisions (NewsStore *store, gint64 version);

/* Hashes from the start of a text, most of which a reprint of it shares. 0 ends them. */
#define NEWS_LEAD_KEYS 4
typedef struct
{
  guint32 hashes[NEWS_LEAD_KEYS];
} NewsLeadKeys;

/* Notes one of the several versions of an article. */
void news_version_note_revised (NewsStore *store, gint64 version, const NewsLeadKeys *keys);

gboolean news_versions_were_revised (NewsStore *store);

/* Returns: (transfer full): a few noted versions (gint64) that share keys, the likeliest first. */
GArray *news_versions_revised_like (NewsStore *store, const NewsLeadKeys *keys);

/* Returns: (transfer full): an item's versions (gint64), with a restated one in its new place. */
GArray *news_item_versions_by_arrival (NewsStore *store, gint64 item);

/* Returns: (transfer full): those of them that tell whether the versions newer than @after change
 * the item: these, the ones that it shows and is dated by, and the first from each of their
 * sources. */
GArray *news_item_contenders (NewsStore *store, gint64 item, gint64 after);

/* Whether all its versions have one id and source, and nothing hides it or is going to. */
gboolean news_item_has_only_revisions (NewsStore *store, gint64 item);

gboolean news_item_has_chosen (NewsStore *store, gint64 item, gint64 shown, gint64 dated_by);

gint64 news_version_last (NewsStore *store);

/* Makes a version the last of its article to arrive. Returns FALSE if it is already. */
gboolean news_version_restate (NewsStore *store, gint64 version);

gint64 news_version_item (NewsStore *store, gint64 version);

/* Has the version found by the id and scope that @record now has. */
void news_version_set_id (NewsStore *store, gint64 version, const NewsRecord *record);

/* Unix times. */
gint64 news_version_arrived (NewsStore *store, gint64 version);
void news_version_set_arrived (NewsStore *store, gint64 version, gint64 arrived);

/* Returns: (transfer full): the names of a version's parts, but for its original. */
GPtrArray *news_version_renditions (NewsStore *store, gint64 version);

/* Whether the record's original was once purged. */
gboolean news_original_was_purged (NewsStore *store, const NewsRecord *record);

/* The number that the next new item gets, so that it can be held before it ever shows. */
gint64 news_item_next (NewsStore *store);

NewsFound news_item_create (NewsStore *store, const NewsRecord *record, gint64 event);

/* These leave the item to news_item_refresh(). The first gives the new version. The second moves
 * the versions and bookmarks of @other, which has no corrections, and removes it. */
gint64 news_item_add_version (NewsStore *store, gint64 item, const NewsRecord *record);
void news_item_absorb (NewsStore *store, gint64 item, gint64 other);
void news_item_set_standing (NewsStore *store, gint64 item, const NewsStanding *standing,
                             gint64 shown, gint64 dated_by);
void news_version_move (NewsStore *store, gint64 version, gint64 item);
void news_version_rewrite (NewsStore *store, gint64 version, const NewsRecord *record);

/* Stores the record alone, and none of what follows from it. */
void news_version_set_record (NewsStore *store, gint64 version, const NewsRecord *record);

/* Gives the version the staged original of @carrier, and leaves its text as it is. */
void news_version_set_original (NewsStore *store, gint64 version, const NewsRecord *carrier);

/* Derives the item's row, tags and stars again, and adds an entry to the history. */
void news_item_refresh (NewsStore *store, gint64 item);

/* Whether that would change nothing. @record is from news_item_load_record(). Makes missing tags.
 */
gboolean news_item_is_up_to_date (NewsStore *store, gint64 item, const NewsRecord *record);

/* Returns: (transfer full): the items (gint64), in any state, from @first to just before @end. */
GArray *news_items_between (NewsStore *store, gint64 first, gint64 end);

void news_item_take_bookmarks (NewsStore *store, gint64 item, gint64 other);

/* Corrections that are no fields of the record. A release from quarantine holds the rules that had
 * matched. */
#define NEWS_CORRECTION_STARS "stars"
#define NEWS_CORRECTION_RELEASED "released"

gboolean news_item_has_corrections (NewsStore *store, gint64 item);

/* Returns: (transfer full): the item's corrections, field to value. */
GHashTable *news_item_corrections (NewsStore *store, gint64 item);

/* The Unix time of the latest correction of a field, or of a change to that list; else 0. */
gint64 news_item_corrected_at (NewsStore *store, gint64 item, const char *field);

/* A NULL @value takes the correction back. */
void news_item_set_correction (NewsStore *store, gint64 item, const char *field, const char *value);

/* The shown record with the corrections applied; NULL when there are none. */
void news_item_set_corrected_record (NewsStore *store, gint64 item, const NewsRecord *record);
