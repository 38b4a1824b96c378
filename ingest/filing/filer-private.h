/* What the files of this folder share: the filer's inside, and the steps of filing. */
#pragma once

#include "catalogue/holds.h"
#include "catalogue/versions.h"
#include "ingest/analyse/analyse.h"
#include "ingest/analyse/names.h"
#include "ingest/compare/comparer.h"
#include "ingest/filer.h"
#include "ingest/filing/filter.h"

struct NewsFiler
{
  NewsStore *store;
  NewsComparer *comparer;
  char *made_from; /* the settings and files that the next three were made from */
  NewsAnalyser *analyser;
  NewsNames *names;
  NewsFilter *filter; /* NULL with no rules */
};

/* spelling.c: records how the story's new people, places and category are written. */
gboolean news_spell_record (NewsFiler *filer, const NewsRecord *record, GError **error);

/* The same for all that are known, in place of what was recorded. */
gboolean news_spell_again (NewsFiler *filer, GError **error);

/* succession.c */

typedef enum
{
  NEWS_KIN_ALIKE,   /* the comparer found it to be a copy */
  NEWS_KIN_FULLER,  /* and to be the full text of the trimmed story */
  NEWS_KIN_SAME_ID, /* its maker sent it under the same id */
} NewsKinship;

/* Makes a reader's account the issuer of what it uploaded, so that the story can revise or withdraw
 * only that reader's own. Returns whether it is such a story. */
gboolean news_confine_to_uploader (NewsStore *store, NewsRecord *record);

gboolean news_same_maker (const NewsRecord *a, const NewsRecord *b);

/* Whether @record takes the place of the version shown. */
gboolean news_succeeds (const NewsRecord *record, const NewsRecord *shown, NewsKinship kinship);

/* grouping.c */

/* The event for a new item: the one that it is tied to, else the one that it is like, else a new
 * one. Gives 0 on error. */
gint64 news_group_choose (NewsFiler *filer, const NewsRecord *record, gint64 tied_to,
                          const NewsMatch *match, GError **error);

/* Ties a filed story's stated event and groups, and @tied_to unless 0, to its item's event. */
gboolean news_group_tie (NewsFiler *filer, const NewsRecord *record, gint64 item, gint64 tied_to,
                         GError **error);

/* Has those of the story's keys that are new lead to @item's @event, and joins no events. */
void news_group_keep_keys (NewsStore *store, const NewsRecord *record, gint64 item, gint64 event);

/* regrouping.c: move an item, within a transaction. An empty value gives it an event of its own. */
gboolean news_regroup_to_connector (NewsStore *store, gint64 item, const char *connector,
                                    GError **error);
gboolean news_regroup_to_name (NewsStore *store, gint64 item, const char *name, GError **error);

/* corrected.c */

/* Corrections of these are no fields of the story. */
#define NEWS_CORRECTION_STARS "stars"
#define NEWS_CORRECTION_RELEASED                                                                   \
  "released" /* from quarantine; holds the rules that had matched                                  \
              */

/* Checks @value as a correction of the story's @field. */
gboolean news_correction_check (NewsFiler *filer, const char *field, const char *value,
                                GError **error);

/* Analyses a story that has been filed before. */
void news_analyse_again (NewsFiler *filer, NewsRecord *record);

/* Stores the version shown with the corrections applied, and gives it; NULL if there are none. */
gboolean news_item_correct_record (NewsFiler *filer, gint64 item, NewsRecord **corrected,
                                   GError **error);

/* Ends a change to an item's versions or corrections that began with news_item_unindex(): applies
 * the corrections to the version shown, then derives and indexes the item again. */
gboolean news_item_rebuild (NewsFiler *filer, gint64 item, GError **error);

/* review.c */

/* Returns: (transfer full) (nullable): why the story must go to quarantine under @item (or 0). */
char *news_review_record (NewsFiler *filer, const NewsRecord *record, gint64 item);
