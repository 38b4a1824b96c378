/* What the files of this folder share: the filer's inside, and the steps of filing.
 * A step that takes no GError can fail only in the catalogue, where the fault sticks. */
#pragma once

#include "catalogue/holds.h"
#include "catalogue/versions.h"
#include "db/set.h"
#include "index/indexes.h"
#include "ingest/analyse/analyse.h"
#include "ingest/analyse/names.h"
#include "ingest/compare/comparer.h"
#include "ingest/filer.h"
#include "ingest/filing/filter.h"

struct NewsFiler
{
  NewsStore *store;
  gint64 made;         /* when, in microseconds */
  gint64 last_change;  /* of the history, before the open transaction */
  gint64 last_version; /* likewise */
  NewsComparer *comparer;
  NewsSet *unsettled; /* items whose choice of version waits for the commit */
  char *made_from;    /* the settings and files that the next three were made from */
  NewsAnalyser *analyser;
  NewsNames *names;
  NewsFilter *filter; /* NULL with no rules */
};

/* filer.c */

/* Has the comparer remember a record of @item, unless it is a kill. */
gboolean news_learn_record (NewsFiler *filer, const NewsRecord *record, gint64 item, gint64 event,
                            gboolean is_copy, GError **error);

/* spelling.c */

/* Returns: (transfer full): the key under which a name that a user typed is filed. */
char *news_key_of_name (NewsFiler *filer, NewsFacet facet, const char *name);

/* Records how the record's new tags are written. */
void news_spell_record (NewsFiler *filer, const NewsRecord *record);

/* The same for all that are known, in place of what was recorded. */
void news_spell_again (NewsFiler *filer);

/* Before @tag becomes @target: lets places that only move keep their names in both languages. */
void news_spell_moved (NewsFiler *filer, const NewsTag *tag, const char *target);

/* identity.c */

/* Makes an account with the role `reader` the issuer of what it uploaded, so that the record can
 * revise or withdraw only that account's own. Returns whether it is such a record. */
gboolean news_confine_to_uploader (NewsStore *store, NewsRecord *record);

/* Returns: (transfer full) (nullable): the last version of @record's article to arrive, as @found.
 */
NewsRecord *news_find_article (NewsStore *store, NewsRecord *record, NewsFound *found);

gboolean news_have_one_id (const NewsRecord *a, const NewsRecord *b);

/* Whether two records with one id are two articles even so. */
gboolean news_is_another_article (const NewsRecord *a, const NewsRecord *b);

/* Far looser than being no copies: they share next to no wording. */
gboolean news_texts_are_unlike (const NewsRecord *a, const NewsRecord *b);

NewsLeadKeys news_lead_keys (const NewsRecord *record);

/* Lets reprints find a version by its lead, after its article has been rewritten. */
void news_note_revised (NewsStore *store, gint64 version, const NewsRecord *record);

/* Whether it only speaks of an article: a kill, a teaser or a bare hold. */
gboolean news_is_notice (const NewsRecord *record);

/* choice.c */

typedef struct
{
  gint64 shown; /* version */
  gboolean is_withdrawn;
} NewsChoice;

NewsStanding news_standing_now (const NewsRecord *const *versions, guint count);

/* Stores what the item's versions amount to, and leaves the rest to news_item_refresh(). The item
 * need not be made yet. @choice may be NULL. */
gboolean news_item_choose (NewsStore *store, gint64 item, NewsChoice *choice, GError **error);

/* The same for an item whose choice stood before the versions newer than @after came. For a text
 * that is revised again and again, this reads only a few of the others. */
gboolean news_item_choose_since (NewsStore *store, gint64 item, gint64 after, GError **error);

/* Whether the item's versions that are newer than @after are mere reprints, which leave it as it
 * is. This reads only a few of the others. */
gboolean news_item_choice_stands (NewsStore *store, gint64 item, gint64 after);

/* Ends a change to an item's versions that began with news_item_unindex(). */
gboolean news_item_settle (NewsFiler *filer, gint64 item, GError **error);

/* transfer.c */

/* Makes an item of each of @groups (NewsSets of versions). The version that made @item
 * stays in it: if a group has that one, what is in no group leaves instead. @new_items may be NULL.
 */
gboolean news_item_split (NewsFiler *filer, gint64 item, const GPtrArray *groups, GArray *new_items,
                          GError **error);

/* Makes one item of two, and sets *@item to it. Does nothing if a user's work would be lost. */
gboolean news_items_join (NewsFiler *filer, gint64 *item, gint64 other, GError **error);

/* grouping.c */

/* The event for a new item: the one that it is tied to, else the one that it is like, else a new
 * one. */
gint64 news_group_choose (NewsStore *store, const NewsRecord *record, gint64 tied_to,
                          const NewsMatch *match);

/* Ties a filed record's stated event and groups, and @tied_to unless 0, to its item's event. */
void news_group_tie (NewsStore *store, const NewsRecord *record, gint64 item, gint64 tied_to);

/* Has those of the record's keys that are new lead to @item's @event, and joins no events. */
void news_group_keep_keys (NewsStore *store, const NewsRecord *record, gint64 item, gint64 event);

/* regrouping.c: move an item, within a transaction. An empty value gives it an event of its own. */
gboolean news_regroup_to_connector (NewsStore *store, gint64 item, const char *connector,
                                    GError **error);
gboolean news_regroup_to_name (NewsStore *store, gint64 item, const char *name, GError **error);
gboolean news_regroup_to_event (NewsStore *store, gint64 item, gint64 event, GError **error);

/* corrections.c: news_correct(), within a transaction. */
gboolean news_item_correct (NewsFiler *filer, gint64 item, const char *const *assignments,
                            GError **error);

/* corrected.c */

/* Returns: (transfer full): where the names that were added to a list ('+') or taken from it ('-')
 * are kept among the corrections: "people+". */
char *news_correction_of_change (const NewsFieldInfo *field, char sign);

/* Checks @value as a correction of the record's @field. */
gboolean news_correction_check (NewsFiler *filer, const char *field, const char *value,
                                GError **error);

/* Analyses a record that has been filed before. */
void news_analyse_again (NewsFiler *filer, NewsRecord *record);

/* Stores the version shown with the corrections applied, and gives it; NULL if there are none. */
gboolean news_item_correct_record (NewsFiler *filer, gint64 item, NewsRecord **corrected,
                                   GError **error);

/* Ends a change to an item's versions or corrections that began with news_item_unindex(): applies
 * the corrections to the version shown, then derives and indexes the item again. */
gboolean news_item_rebuild (NewsFiler *filer, gint64 item, GError **error);

/* review.c */

/* Returns: (transfer full) (nullable): why the record must go to quarantine under @item (or 0). */
char *news_review_record (NewsFiler *filer, const NewsRecord *record, gint64 item);

/* Puts @item in quarantine if there is a @reason. */
void news_quarantine (NewsStore *store, gint64 item, const char *reason);

/* Both of those. Returns whether it did so. */
gboolean news_screen_record (NewsFiler *filer, const NewsRecord *record, gint64 item);
