#include "base/setting-file.h"
#include "blobs/blobs.h"
#include "catalogue/derive.h"
#include "catalogue/drops.h"
#include "catalogue/enclosures.h"
#include "catalogue/history.h"
#include "ingest/compare/likeness.h"
#include "ingest/filing/filer-private.h"
#include "ingest/filing/retraction.h"

/* The choice among an item's versions reads them all. With more than these, it is made once for a
 * batch, and only if the batch may change it, so that the cost of a copy does not grow with their
 * number. */
#define COPIES_SETTLED_AT_ONCE 16

NewsFiler *
news_filer_new (NewsStore *store)
{
  NewsFiler *filer = g_new0 (NewsFiler, 1);
  filer->store = store;
  filer->made = g_get_real_time ();
  filer->comparer = news_comparer_new (store);
  filer->unsettled = roaring_bitmap_create ();
  return filer;
}

static void
drop_tools (NewsFiler *filer)
{
  g_clear_pointer (&filer->made_from, g_free);
  g_clear_pointer (&filer->analyser, news_analyser_free);
  g_clear_pointer (&filer->names, news_names_free);
  g_clear_pointer (&filer->filter, news_filter_free);
}

void
news_filer_free (NewsFiler *filer)
{
  if (filer == NULL)
    return;
  drop_tools (filer);
  news_comparer_free (filer->comparer);
  roaring_bitmap_free (filer->unsettled);
  g_free (filer);
}

/* A faulty file of the user's stops the filing until it is mended, and is no fault of any record.
 */
static gboolean
fail_on_file (NewsSettings *settings, const char *key, const GError *cause, GError **error)
{
  return news_fail (error, NEWS_ERROR_UNAVAILABLE, "%s (the %s setting): %s",
                    news_settings_text (settings, key), key, cause->message);
}

gboolean
news_filer_prepare (NewsFiler *filer, GError **error)
{
  NewsSettings *settings = news_store_settings (filer->store);
  g_autofree char *aliases = news_setting_read_file (settings, "aliases", error);
  g_autofree char *rules =
      aliases != NULL ? news_setting_read_file (settings, "filter.rules", error) : NULL;
  if (rules == NULL)
    return FALSE;
  g_autofree char *made_from =
      g_strjoin ("\f", news_settings_text (settings, "filter.hits"),
                 news_settings_text (settings, "date.order"), aliases, rules, NULL);
  if (g_strcmp0 (made_from, filer->made_from) == 0)
    return TRUE;

  drop_tools (filer);
  g_autoptr (GError) cause = NULL;
  if ((filer->names = news_names_new (aliases, &cause)) == NULL
      || (filer->analyser = news_analyser_new (settings, aliases, &cause)) == NULL)
    return fail_on_file (settings, "aliases", cause, error);
  guint min_hits = MIN (news_settings_number (settings, "filter.hits"), G_MAXUINT);
  if (*rules != '\0' && (filer->filter = news_filter_new (rules, min_hits, &cause)) == NULL)
    return fail_on_file (settings, "filter.rules", cause, error);
  filer->made_from = g_steal_pointer (&made_from);
  return TRUE;
}

gboolean
news_filer_begin (NewsFiler *filer, GError **error)
{
  if (!news_filer_prepare (filer, error) || !news_store_begin (filer->store, error))
    return FALSE;
  filer->last_change = news_history_last (filer->store);
  filer->last_version = news_version_last (filer->store);
  return news_comparer_begin (filer->comparer, error)
         || news_store_finish (filer->store, FALSE, NULL);
}

static gboolean
settle_batch (NewsFiler *filer, GError **error)
{
  NewsStore *store = filer->store;
  gboolean ok = TRUE;
  while (ok && !roaring_bitmap_is_empty (filer->unsettled))
    {
      gint64 item = roaring_bitmap_minimum (filer->unsettled);
      roaring_bitmap_remove (filer->unsettled, item);
      if (news_item_shown (store, item) == 0)
        continue;
      if (news_item_choice_stands (store, item, filer->last_version))
        news_derive_reprints (store, item, filer->last_version);
      else if (news_item_has_corrections (store, item))
        ok = news_item_unindex (store, item, error) && news_item_settle (filer, item, error);
      else if ((ok = news_item_choose_since (store, item, filer->last_version, error)))
        news_item_refresh (store, item);
    }
  return ok;
}

gboolean
news_filer_finish (NewsFiler *filer, gboolean succeeded, GError **error)
{
  succeeded = succeeded && settle_batch (filer, error)
              && news_retract_since (filer->store, filer->last_change, error);
  roaring_bitmap_clear (filer->unsettled);
  return news_store_finish (filer->store, succeeded, error);
}

/* One record on its way in. */
typedef struct
{
  NewsFiler *filer;
  NewsRecord *record;
  const NewsFiling *filing;
  NewsReceipt *receipt;
} Arrival;

gboolean
news_learn_record (NewsFiler *filer, const NewsRecord *record, gint64 item, gint64 event,
                   gboolean is_copy, GError **error)
{
  return record->killed
         || news_comparer_learn (filer->comparer, record, item, event, is_copy, error);
}

static NewsFiled
outcome_of (gboolean is_withdrawn, gboolean is_quarantined, NewsFiled otherwise)
{
  if (is_withdrawn)
    return NEWS_FILED_WITHDRAWN;
  return is_quarantined ? NEWS_FILED_QUARANTINED : otherwise;
}

static gboolean
states_a_hold (const NewsRecord *record)
{
  return record->killed || record->withdraws_at != 0
         || record->embargo > g_get_real_time () / G_USEC_PER_SEC;
}

/* Its holds come first, so that it is never visible before them. */
static gboolean
file_as_new (Arrival *arrival, const NewsMatch *match, char *sensitive, GError **error)
{
  NewsFiler *filer = arrival->filer;
  const NewsRecord *record = arrival->record;
  gint64 event = news_group_choose (filer->store, record, arrival->filing->event, match);
  gint64 item = news_item_next (filer->store);
  news_quarantine (filer->store, item, sensitive);
  NewsStanding standing = { 0 };
  if (states_a_hold (record))
    {
      standing = news_standing_now (&record, 1);
      news_item_set_standing (filer->store, item, &standing, 0, 0);
    }
  NewsFound made = news_item_create (filer->store, record, event);
  *arrival->receipt =
      (NewsReceipt){ outcome_of (standing.is_withdrawn, sensitive != NULL, NEWS_FILED_NEW),
                     made.item, made.version };
  return news_indexes_add (filer->store, made.item, record, error)
         && news_learn_record (filer, record, made.item, event, FALSE, error);
}

/* An item that the record may belong under, with the version that it shows. */
typedef struct
{
  NewsEntry entry;
  NewsRecord *shown;
} Target;

static void
target_clear (Target *target)
{
  news_entry_clear (&target->entry);
  g_clear_pointer (&target->shown, news_record_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Target, target_clear)

static gboolean
target_load (NewsStore *store, gint64 item, Target *target, GError **error)
{
  target_clear (target);
  return news_entry_load_any (store, item, &target->entry, error)
         && (target->shown = news_version_load (store, target->entry.version, error)) != NULL;
}

/* What the two alone would amount to. The @record that arrives is number 1. */
static NewsStanding
standing_beside (const NewsRecord *stored, const NewsRecord *record)
{
  return news_standing_now ((const NewsRecord *[]){ stored, record }, 2);
}

/* Adds the version and leaves the choice to the commit. Gives a forecast of that in @choice. */
static gboolean
add_unsettled (Arrival *arrival, const Target *target, NewsChoice *choice, GError **error)
{
  NewsFiler *filer = arrival->filer;
  gint64 item = target->entry.item;
  gint64 version = arrival->receipt->version =
      news_item_add_version (filer->store, item, arrival->record);
  NewsStanding standing = standing_beside (target->shown, arrival->record);
  *choice = (NewsChoice){ standing.shown == 1 ? version : 0, standing.is_withdrawn };
  roaring_bitmap_add (filer->unsettled, item);
  return news_indexes_add (filer->store, item, arrival->record, error);
}

static gboolean
add_and_settle (Arrival *arrival, gint64 item, NewsChoice *choice, GError **error)
{
  NewsStore *store = arrival->filer->store;
  /* Corrections change the words of the version shown, so those are indexed again. */
  gboolean rebuilds = news_item_has_corrections (store, item);
  if (rebuilds && !news_item_unindex (store, item, error))
    return FALSE;
  arrival->receipt->version = news_item_add_version (store, item, arrival->record);
  if (!news_item_choose (store, item, choice, error))
    return FALSE;
  if (rebuilds)
    return news_item_rebuild (arrival->filer, item, error);
  news_item_refresh (store, item);
  return news_indexes_add (store, item, arrival->record, error);
}

static gboolean
file_under (Arrival *arrival, const Target *target, GError **error)
{
  NewsFiler *filer = arrival->filer;
  const NewsRecord *record = arrival->record;
  const NewsEntry *entry = &target->entry;
  gboolean sensitive = news_screen_record (filer, record, entry->item);
  NewsChoice choice;
  if (!(entry->copies < COPIES_SETTLED_AT_ONCE
            ? add_and_settle (arrival, entry->item, &choice, error)
            : add_unsettled (arrival, target, &choice, error)))
    return FALSE;
  gboolean is_shown = choice.shown == arrival->receipt->version;
  arrival->receipt->item = entry->item;
  arrival->receipt->outcome =
      outcome_of (choice.is_withdrawn, sensitive, is_shown ? NEWS_FILED_REVISION : NEWS_FILED_COPY);
  if (is_shown && arrival->filing->restores && !record->killed)
    news_hold_lift (filer->store, entry->item, NEWS_STATE_TRASHED);
  return news_learn_record (filer, record, entry->item, entry->event, !is_shown, error);
}

static gboolean
are_copies (NewsStore *store, const NewsRecord *a, const NewsRecord *b)
{
  if (a->type != NEWS_TYPE_TEXT || b->type != NEWS_TYPE_TEXT)
    return FALSE;
  g_autoptr (NewsLikenessText) text = news_likeness_text_new (a);
  g_autoptr (NewsLikenessText) other = news_likeness_text_new (b);
  float threshold = news_settings_number (news_store_settings (store), "threshold.n");
  return news_likeness (text, other, threshold).kind == NEWS_LIKENESS_COPY;
}

static gboolean
is_published_before (const NewsDate *date, const NewsDate *other)
{
  return date->day != 0
         && (other->day == 0 || news_date_to_unix (date) < news_date_to_unix (other));
}

/* The comparer knows an item by the text that it shows. This finds a reprint of one that has since
 * been rewritten, unless the reprint came first and would so bury the rewritten article. */
static gint64
find_by_earlier_text (NewsStore *store, const NewsRecord *record)
{
  if (!news_versions_were_revised (store))
    return 0;
  NewsLeadKeys keys = news_lead_keys (record);
  g_autoptr (GArray) versions = news_versions_revised_like (store, &keys);
  for (guint i = 0; i < versions->len; i++)
    {
      gint64 version = g_array_index (versions, gint64, i);
      g_autoptr (NewsRecord) earlier = news_version_load (store, version, NULL);
      if (earlier != NULL && !is_published_before (&record->found.date, &earlier->found.date)
          && are_copies (store, record, earlier))
        return news_version_item (store, version);
    }
  return 0;
}

/* The same bytes are a copy without comparing, unless one file held several articles. */
static gboolean
find_likeness (Arrival *arrival, NewsMatch *match, GError **error)
{
  NewsStore *store = arrival->filer->store;
  const NewsRecord *record = arrival->record;
  NewsFound twin = news_version_find_twin (store, record);
  g_autoptr (NewsRecord) other =
      twin.item != 0 ? news_version_load (store, twin.version, NULL) : NULL;
  if (other != NULL && other->type == record->type
      && (record->type != NEWS_TYPE_TEXT || g_strcmp0 (other->body, record->body) == 0)
      && g_strcmp0 (other->id, record->id) == 0)
    match->copy_of = twin.item;
  if (match->copy_of != 0 || record->killed || (news_is_notice (record) && record->body == NULL))
    return TRUE;
  if (!news_comparer_match (arrival->filer->comparer, arrival->record, match, error))
    return FALSE;
  match->copy_of = match->copy_of ?: find_by_earlier_text (store, record);
  return TRUE;
}

static gboolean
file_by_likeness (Arrival *arrival, GError **error)
{
  const NewsRecord *record = arrival->record;
  NewsMatch match = { 0 };
  if (!find_likeness (arrival, &match, error))
    return FALSE;
  news_spell_record (arrival->filer, record);
  g_autofree char *sensitive = news_review_record (arrival->filer, record, match.copy_of);
  if (match.copy_of == 0)
    return file_as_new (arrival, &match, sensitive, error);

  g_auto (Target) target = { 0 };
  if (!target_load (arrival->filer->store, match.copy_of, &target, error))
    return FALSE;
  /* What the filter or a user hid says nothing of this article, and an upload's holds count only in
   * an item of the uploader's own. */
  NewsState state = target.entry.state;
  if (state == NEWS_STATE_TRASHED || (state == NEWS_STATE_QUARANTINED) != (sensitive != NULL)
      || (news_record_is_upload (record) && states_a_hold (record))
      || (news_record_is_upload (target.shown) && states_a_hold (target.shown)))
    return file_as_new (arrival, &(NewsMatch){ .event = target.entry.event }, sensitive, error);
  return file_under (arrival, &target, error);
}

/* An article that was a copy under another's item leaves it when it is rewritten as something else.
 */
static gboolean
leave_if_rewritten (Arrival *arrival, const NewsRecord *stored, gint64 version, Target *target,
                    GError **error)
{
  NewsStore *store = arrival->filer->store;
  const NewsRecord *record = arrival->record;
  if (news_have_one_id (record, target->shown) || news_is_notice (record) || states_a_hold (record)
      || standing_beside (stored, record).shown != 1
      || !news_texts_are_unlike (record, target->shown))
    return TRUE;
  g_autoptr (GPtrArray) groups =
      g_ptr_array_new_with_free_func ((GDestroyNotify) roaring_bitmap_free);
  g_ptr_array_add (groups, news_version_with_revisions (store, version));
  return news_item_split (arrival->filer, target->entry.item, groups, NULL, error)
         && target_load (store, news_version_item (store, version), target, error);
}

/* An article's kill, teaser or rewritten text may come first. Reprints of the version that arrives
 * now have then made an item of their own, which in any other order they would not have. */
static gboolean
join_reprints (Arrival *arrival, Target *target, GError **error)
{
  NewsStore *store = arrival->filer->store;
  const NewsRecord *record = arrival->record;
  gboolean had_text = !news_is_notice (target->shown);
  if (record->type != NEWS_TYPE_TEXT || news_is_notice (record) || news_record_is_upload (record)
      || (had_text && are_copies (store, record, target->shown)))
    return TRUE;
  NewsMatch match = { 0 };
  g_auto (Target) other = { 0 };
  if (!find_likeness (arrival, &match, error))
    return FALSE;
  if (match.copy_of == 0 || match.copy_of == target->entry.item)
    return TRUE;
  if (!target_load (store, match.copy_of, &other, error))
    return FALSE;
  gboolean were_unmerged = had_text && are_copies (store, target->shown, other.shown);
  gboolean would_be_buried = target->entry.state == NEWS_STATE_VISIBLE
                             && standing_beside (target->shown, record).shown != 1
                             && is_published_before (&other.shown->found.date, &record->found.date);
  gint64 item = target->entry.item;
  return were_unmerged || would_be_buried
         || (news_items_join (arrival->filer, &item, match.copy_of, error)
             && target_load (store, item, target, error));
}

static gboolean
file_unseen (Arrival *arrival, GError **error)
{
  NewsStore *store = arrival->filer->store;
  NewsFound found;
  g_autoptr (NewsRecord) stored = news_find_article (store, arrival->record, &found);
  if (stored == NULL)
    return file_by_likeness (arrival, error);
  g_auto (Target) target = { 0 };
  if (!target_load (store, found.item, &target, error)
      || !leave_if_rewritten (arrival, stored, found.version, &target, error)
      || !join_reprints (arrival, &target, error))
    return FALSE;
  news_spell_record (arrival->filer, arrival->record);
  if (!file_under (arrival, &target, error))
    return FALSE;
  news_note_revised (store, found.version, stored);
  news_note_revised (store, arrival->receipt->version, arrival->record);
  return TRUE;
}

/* The same bytes say more when they come alone, or out of a package's embargo. */
static gboolean
says_more (NewsStore *store, const NewsRecord *record, gint64 version)
{
  g_autoptr (NewsRecord) stored =
      news_record_is_wire (record) ? news_version_load (store, version, NULL) : NULL;
  return stored != NULL
         && (record->form < stored->form
             || (stored->embargo_kind == NEWS_EMBARGO_INHERITED
                 && record->embargo < stored->embargo));
}

static gboolean
file_again (Arrival *arrival, NewsFound same, GError **error)
{
  NewsStore *store = arrival->filer->store;
  NewsReceipt *receipt = arrival->receipt;
  if (arrival->filing->restores && news_hold_lift (store, same.item, NEWS_STATE_TRASHED))
    receipt->outcome = NEWS_FILED_RESTORED;
  if (says_more (store, arrival->record, same.version))
    {
      receipt->outcome = NEWS_FILED_REVISION;
      return news_filer_refile (arrival->filer, same.version, arrival->record, error);
    }
  if (!arrival->filing->is_current || !news_version_restate (store, same.version))
    return TRUE;
  gint64 shown = news_item_shown (store, same.item);
  if (!news_item_unindex (store, same.item, error)
      || !news_item_settle (arrival->filer, same.item, error))
    return FALSE;
  if (news_item_shown (store, same.item) != shown)
    receipt->outcome = NEWS_FILED_REVISION;
  return TRUE;
}

gboolean
news_filer_file (NewsFiler *filer, NewsRecord *record, const NewsFiling *filing,
                 NewsReceipt *receipt, GError **error)
{
  NewsStore *store = filer->store;
  news_blobs_settle (store, record);
  NewsFiling allowed = *filing;
  allowed.restores &= !news_confine_to_uploader (store, record);
  Arrival arrival = { filer, record, &allowed, receipt };
  NewsFound same = news_version_find_same (store, record);
  *receipt = (NewsReceipt){ NEWS_FILED_UNCHANGED, same.item, same.version };
  gboolean stays_purged =
      same.item == 0 && !allowed.restores && news_original_was_purged (store, record);
  if (same.item != 0 || stays_purged)
    {
      news_enclosures_note (store, same.version, record);
      return stays_purged || file_again (&arrival, same, error);
    }
  if (!file_unseen (&arrival, error))
    return FALSE;
  news_drop_note (store, filing->drop.began, filing->drop.way, receipt->version);
  news_group_tie (store, record, receipt->item, filing->event);
  return news_db_ok (store, error);
}

gboolean
news_filer_refile (NewsFiler *filer, gint64 version, NewsRecord *record, GError **error)
{
  NewsStore *store = filer->store;
  gint64 item = news_version_item (store, version);
  news_blobs_settle (store, record);
  news_analyse (filer->analyser, record);
  if (!news_item_unindex (store, item, error))
    return FALSE;
  news_spell_record (filer, record);
  news_version_rewrite (store, version, record);
  news_screen_record (filer, record, item);
  if (!news_item_settle (filer, item, error)
      || !news_comparer_relearn (filer->comparer, record, item, error))
    return FALSE;
  news_group_tie (store, record, item, 0);
  return news_db_ok (store, error);
}
