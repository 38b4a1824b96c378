#include "base/setting-file.h"
#include "blobs/blobs.h"
#include "index/words/index.h"
#include "ingest/filing/filer-private.h"

NewsFiler *
news_filer_new (NewsStore *store)
{
  NewsFiler *filer = g_new0 (NewsFiler, 1);
  filer->store = store;
  filer->comparer = news_comparer_new (store);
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
  g_free (filer);
}

/* A faulty file of the user's stops the filing until it is mended, and is no fault of any story. */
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
  return news_comparer_begin (filer->comparer, error)
         || news_store_finish (filer->store, FALSE, NULL);
}

gboolean
news_filer_commit (NewsFiler *filer, GError **error)
{
  return news_store_commit (filer->store, error);
}

void
news_filer_rollback (NewsFiler *filer)
{
  news_store_rollback (filer->store);
}

gboolean
news_filer_finish (NewsFiler *filer, gboolean succeeded, GError **error)
{
  return news_store_finish (filer->store, succeeded, error);
}

/* One story on its way in. */
typedef struct
{
  NewsFiler *filer;
  NewsRecord *record;
  const NewsFiling *filing;
  NewsReceipt *receipt;
} Arrival;

static gboolean
is_embargoed (const NewsRecord *record)
{
  return record->embargo > g_get_real_time () / G_USEC_PER_SEC;
}

static gboolean
hold (Arrival *arrival, gint64 item, NewsState state, char *reason, GError **error)
{
  if (state != NEWS_STATE_EMBARGOED)
    arrival->receipt->outcome =
        state == NEWS_STATE_WITHDRAWN ? NEWS_FILED_WITHDRAWN : NEWS_FILED_QUARANTINED;
  gint64 until = state == NEWS_STATE_EMBARGOED ? arrival->record->embargo : 0;
  return news_hold_put (arrival->filer->store, &(NewsHold){ item, state, 0, until, reason }, error);
}

/* Hides the item for what the story that it shows says. */
static gboolean
put_holds (Arrival *arrival, gint64 item, char *sensitive, GError **error)
{
  const NewsRecord *record = arrival->record;
  return (!is_embargoed (record) || hold (arrival, item, NEWS_STATE_EMBARGOED, NULL, error))
         && (sensitive == NULL || hold (arrival, item, NEWS_STATE_QUARANTINED, sensitive, error))
         && (!record->killed || hold (arrival, item, NEWS_STATE_WITHDRAWN, NULL, error));
}

static gboolean
file_as_new (Arrival *arrival, const NewsMatch *match, char *sensitive, GError **error)
{
  NewsFiler *filer = arrival->filer;
  const NewsRecord *record = arrival->record;
  gint64 event = news_group_choose (filer, record, arrival->filing->event, match, error);
  arrival->receipt->outcome = NEWS_FILED_NEW;
  if (event == 0 || !put_holds (arrival, news_item_next (filer->store), sensitive, error))
    return FALSE;
  NewsFound made = news_item_create (filer->store, record, event);
  arrival->receipt->item = made.item;
  arrival->receipt->version = made.version;
  return news_index_add (filer->store, made.item, record->terms, error)
         && (record->killed
             || news_comparer_learn (filer->comparer, record, made.item, event, FALSE, error));
}

static gboolean
has_corrections (NewsStore *store, gint64 item)
{
  g_autoptr (GHashTable) corrections = news_item_corrections (store, item);
  return g_hash_table_size (corrections) > 0;
}

static gboolean
file_under (Arrival *arrival, const NewsEntry *entry, gboolean succeeds, GError **error)
{
  NewsFiler *filer = arrival->filer;
  NewsStore *store = filer->store;
  const NewsRecord *record = arrival->record;
  gboolean rebuilds = succeeds && has_corrections (store, entry->item);
  if (rebuilds && !news_item_unindex (store, entry->item, error))
    return FALSE;

  *arrival->receipt = (NewsReceipt){ succeeds ? NEWS_FILED_REVISION : NEWS_FILED_COPY, entry->item,
                                     news_item_add_version (store, entry->item, record) };
  if (succeeds)
    {
      news_item_show_version (store, entry->item, arrival->receipt->version);
      news_hold_lift (store, entry->item, NEWS_STATE_WITHDRAWN);
      news_hold_lift (store, entry->item, NEWS_STATE_EMBARGOED);
      if (arrival->filing->restores && !record->killed)
        news_hold_lift (store, entry->item, NEWS_STATE_TRASHED);
    }
  /* A version that a later one has overtaken no longer decides the embargo. */
  g_autofree char *sensitive = news_review_record (filer, record, entry->item);
  if (!(succeeds ? put_holds (arrival, entry->item, sensitive, error)
                 : sensitive == NULL
                       || hold (arrival, entry->item, NEWS_STATE_QUARANTINED, sensitive, error)))
    return FALSE;
  return (rebuilds ? news_item_rebuild (filer, entry->item, error)
                   : news_item_refresh (store, entry->item, error)
                         && news_index_add (store, entry->item, record->terms, error))
         && (record->killed
             || news_comparer_learn (filer->comparer, record, entry->item, entry->event, !succeeds,
                                     error));
}

/* An item that the story may belong under, with the version that it shows. */
typedef struct
{
  NewsEntry entry;
  NewsRecord *shown;
} Kin;

static void
kin_clear (Kin *kin)
{
  news_entry_clear (&kin->entry);
  g_clear_pointer (&kin->shown, news_record_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Kin, kin_clear)

static gboolean
kin_load (NewsStore *store, gint64 item, Kin *kin, GError **error)
{
  return news_entry_load_any (store, item, &kin->entry, error)
         && (kin->shown = news_version_load (store, kin->entry.version, error)) != NULL;
}

/* The same bytes are a copy without comparing, unless one file held several stories. */
static gboolean
find_likeness (Arrival *arrival, NewsMatch *match, GError **error)
{
  const NewsRecord *record = arrival->record;
  NewsFound twin = news_version_find_twin (arrival->filer->store, record);
  g_autoptr (NewsRecord) other =
      twin.item != 0 ? news_version_load (arrival->filer->store, twin.version, NULL) : NULL;
  if (other != NULL && other->type == record->type
      && (record->type != NEWS_TYPE_TEXT || g_strcmp0 (other->body, record->body) == 0)
      && g_strcmp0 (other->id, record->id) == 0)
    match->copy_of = twin.item;
  return match->copy_of != 0 || record->killed
         || news_comparer_match (arrival->filer->comparer, arrival->record, match, error);
}

static gboolean
file_by_likeness (Arrival *arrival, GError **error)
{
  const NewsRecord *record = arrival->record;
  NewsMatch match = { 0 };
  if (!find_likeness (arrival, &match, error) || !news_spell_record (arrival->filer, record, error))
    return FALSE;
  g_autofree char *sensitive = news_review_record (arrival->filer, record, match.copy_of);
  if (match.copy_of == 0)
    return file_as_new (arrival, &match, sensitive, error);

  g_auto (Kin) kin = { 0 };
  if (!kin_load (arrival->filer->store, match.copy_of, &kin, error))
    return FALSE;
  /* Under a hidden item a plain story would vanish, and under a visible one a hidden story show. */
  NewsState state = sensitive != NULL ? NEWS_STATE_QUARANTINED : NEWS_STATE_VISIBLE;
  if (kin.entry.state != state || is_embargoed (record))
    return file_as_new (arrival, &(NewsMatch){ .event = kin.entry.event }, sensitive, error);
  NewsKinship kinship = match.is_full ? NEWS_KIN_FULLER : NEWS_KIN_ALIKE;
  return file_under (arrival, &kin.entry, news_succeeds (record, kin.shown, kinship), error);
}

static gboolean
file_unseen (Arrival *arrival, GError **error)
{
  const NewsRecord *record = arrival->record;
  NewsFound keyed = news_version_find_keyed (arrival->filer->store, record);
  g_auto (Kin) kin = { 0 };
  if (keyed.item != 0 && !kin_load (arrival->filer->store, keyed.item, &kin, error))
    return FALSE;
  /* Where the id's earlier version only reprinted another's story, this one may no longer do so. */
  if (keyed.item == 0
      || !(record->killed
           || (news_same_maker (record, kin.shown) && record->type == kin.entry.type)))
    return file_by_likeness (arrival, error);
  return news_spell_record (arrival->filer, record, error)
         && file_under (arrival, &kin.entry, news_succeeds (record, kin.shown, NEWS_KIN_SAME_ID),
                        error);
}

gboolean
news_filer_file (NewsFiler *filer, NewsRecord *record, const NewsFiling *filing,
                 NewsReceipt *receipt, GError **error)
{
  NewsStore *store = filer->store;
  news_blobs_settle (store, record);
  gboolean restores = !news_confine_to_uploader (store, record) && filing->restores;
  news_version_keep_decimal_id (store, record);
  NewsFound same = news_version_find_same (store, record);
  *receipt = (NewsReceipt){ NEWS_FILED_UNCHANGED, same.item, same.version };
  if (same.item != 0 && restores && news_hold_lift (store, same.item, NEWS_STATE_TRASHED))
    receipt->outcome = NEWS_FILED_RESTORED;
  if (same.item != 0 || (!restores && news_original_was_purged (store, record)))
    return TRUE;
  return file_unseen (
             &(Arrival){ filer, record, &(NewsFiling){ restores, filing->event }, receipt }, error)
         && news_group_tie (filer, record, receipt->item, filing->event, error);
}

gboolean
news_filer_refile (NewsFiler *filer, gint64 version, NewsRecord *record, GError **error)
{
  NewsStore *store = filer->store;
  gint64 item = news_version_item (store, version);
  news_blobs_settle (store, record);
  news_analyse (filer->analyser, record);
  if (!news_item_unindex (store, item, error) || !news_spell_record (filer, record, error))
    return FALSE;
  news_version_rewrite (store, version, record);
  g_autofree char *sensitive = news_review_record (filer, record, item);
  return (sensitive == NULL
          || news_hold_put (store, &(NewsHold){ item, NEWS_STATE_QUARANTINED, .reason = sensitive },
                            error))
         && news_item_rebuild (filer, item, error)
         && news_comparer_relearn (filer->comparer, record, item, error)
         && news_group_tie (filer, record, item, 0, error);
}
