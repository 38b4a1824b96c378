/* Gives an item's stored versions to news_standing_of(), and stores its answer. */

#include "ingest/compare/likeness.h"
#include "ingest/filing/filer-private.h"

/* For two texts that are one article already, so it asks only how much of it each has. */
static gboolean
is_fuller (const NewsRecord *full, const NewsRecord *trimmed)
{
  const float least_share = 0.5f;
  g_autoptr (NewsLikenessText) text = news_likeness_text_new (full);
  g_autoptr (NewsLikenessText) other = news_likeness_text_new (trimmed);
  return news_likeness (text, other, least_share).is_full;
}

NewsStanding
news_standing_now (const NewsRecord *const *versions, guint count)
{
  return news_standing_of (versions, count, g_get_real_time () / G_USEC_PER_SEC, is_fuller);
}

/* It can set or lift no hold. */
static gboolean
is_plain (const NewsRecord *record)
{
  return !news_record_is_wire (record) && !record->killed && record->embargo == 0
         && record->withdraws_at == 0;
}

/* It also says nothing of other versions, or of the item's stars. */
static gboolean
is_plain_reprint (NewsStore *store, gint64 version, const NewsRecord *record)
{
  g_autoptr (NewsSet) revisions = news_version_with_revisions (store, version);
  return roaring_bitmap_get_cardinality (revisions) <= 1 && is_plain (record)
         && record->issuer == NULL && record->stars == 0 && record->urgency == 0;
}

gboolean
news_item_choice_stands (NewsStore *store, gint64 item, gint64 after)
{
  g_autoptr (GArray) versions = news_item_contenders (store, item, after);
  g_autoptr (GPtrArray) records = news_versions_load (store, versions, NULL);
  if (records == NULL || records->len == 0)
    return FALSE;
  for (guint i = 0; i < versions->len; i++)
    if (g_array_index (versions, gint64, i) > after
        && !is_plain_reprint (store, g_array_index (versions, gint64, i), records->pdata[i]))
      return FALSE;
  NewsStanding standing = news_standing_now ((const NewsRecord **) records->pdata, records->len);
  return news_item_has_chosen (store, item, g_array_index (versions, gint64, standing.shown),
                               g_array_index (versions, gint64, standing.dated_by));
}

static NewsChoice
choose_among (NewsStore *store, gint64 item, const GArray *versions, const GPtrArray *records)
{
  NewsStanding standing = news_standing_now ((const NewsRecord **) records->pdata, records->len);
  gint64 shown = g_array_index (versions, gint64, standing.shown);
  news_item_set_standing (store, item, &standing, shown,
                          g_array_index (versions, gint64, standing.dated_by));
  return (NewsChoice){ shown, standing.is_withdrawn };
}

gboolean
news_item_choose (NewsStore *store, gint64 item, NewsChoice *choice, GError **error)
{
  g_autoptr (GArray) versions = news_item_versions_by_arrival (store, item);
  g_autoptr (GPtrArray) records = news_versions_load (store, versions, error);
  if (records == NULL)
    return FALSE;
  if (records->len == 0)
    return news_db_ok (store, error)
           && news_fail (error, NEWS_ERROR_STORAGE, "Item %s has no version",
                         news_item_id (store, item).text);
  NewsChoice made = choose_among (store, item, versions, records);
  if (choice != NULL)
    *choice = made;
  return news_db_ok (store, error);
}

/* Among one publisher's plain revisions that have no numbers, the latest shows and the earliest
 * dates. So one that has lost to either cannot win again, and need not be read. */
gboolean
news_item_choose_since (NewsStore *store, gint64 item, gint64 after, GError **error)
{
  g_autoptr (GArray) versions =
      news_item_has_only_revisions (store, item) ? news_item_contenders (store, item, after) : NULL;
  g_autoptr (GPtrArray) records =
      versions != NULL ? news_versions_load (store, versions, NULL) : NULL;
  gboolean are_enough = records != NULL && records->len > 0;
  for (guint i = 0; are_enough && i < records->len; i++)
    {
      const NewsRecord *record = records->pdata[i], *first = records->pdata[0];
      are_enough = is_plain (record) && record->revision == 0
                   && g_strcmp0 (record->issuer, first->issuer) == 0;
    }
  if (!are_enough)
    return news_item_choose (store, item, NULL, error);
  choose_among (store, item, versions, records);
  return news_db_ok (store, error);
}

gboolean
news_item_settle (NewsFiler *filer, gint64 item, GError **error)
{
  return news_item_choose (filer->store, item, NULL, error)
         && news_item_rebuild (filer, item, error);
}
